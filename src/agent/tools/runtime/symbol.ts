import { failure, success, type ToolResult } from "../../../domain/tool-result.js";
import { parseTextFile, splitLines } from "../../../text/text-file.js";
import { lines, listSome, paragraphs } from "../../../text/words.js";
import type { Capabilities, SymbolPlace } from "./capabilities.js";
import { numberLines } from "./pages.js";
import { RESULT_LIMIT, refused } from "./tool.js";

const MOST_SHOWN = 4;

/** A comment, a decorator or an attribute: it belongs to the definition below it. */
const PREAMBLE = /^\s*(?:\/\/|\/\*|\*|#|@)/;

/** Shows the definitions of a name, as many as fit, and says where the others are. */
export async function readSymbol(
  { files, symbols }: Pick<Capabilities, "files" | "symbols">,
  name: string,
  path: string,
): Promise<ToolResult> {
  const found = await symbols.find(name, path);
  if (!found.ok) return refused(found);

  const { places } = found;
  if (places.length === 0) {
    const advice = "Use search_code, or inspect_repo_map for a file's outline.";
    return failure("not_found", `No definition of ${name} was found in ${path}. ${advice}`);
  }

  const shown: string[] = [];
  for (const place of places.slice(0, MOST_SHOWN)) {
    const file = await files.read(place.path);
    if (!file.ok) return refused(file);

    const text = excerpt(splitLines(parseTextFile(file.bytes)?.text ?? ""), place);
    if (shown.length > 0 && paragraphs(...shown, text).length > RESULT_LIMIT / 2) break;
    shown.push(text);
  }

  const others = places.slice(shown.length).map((it) => `${it.path}:${it.line}`);
  return success(paragraphs(...shown, others.length > 0 && `Also at: ${listSome(others, 5)}`));
}

function excerpt(all: readonly string[], { path, line, nextLine }: SymbolPlace): string {
  const at = (number: number): string => all[number - 1] ?? "";

  let first = line;
  while (PREAMBLE.test(at(first - 1))) first -= 1;

  let last = (nextLine ?? all.length + 1) - 1;
  while (last > line && nextLine && PREAMBLE.test(at(last))) last -= 1;
  while (last > line && at(last).trim() === "") last -= 1;

  const { text, lastShown } = numberLines(all, first, last);
  return lines(path, text, lastShown < last && `[Read on with start_line ${lastShown + 1}.]`);
}
