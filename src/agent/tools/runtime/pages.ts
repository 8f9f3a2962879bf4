import { clip } from "../../../text/truncate.js";
import { RESULT_LIMIT } from "./tool.js";

const LINE_LIMIT = 2000;
const PAGE_LIMIT = RESULT_LIMIT - 500;

/** Lines `first` to `last` (from 1) with their numbers, as far as they fit in one result. */
export function numberLines(
  lines: readonly string[],
  first: number,
  last: number,
): { text: string; lastShown: number } {
  const shown: string[] = [];
  let size = 0;

  for (const line of lines.slice(first - 1, last)) {
    const numbered = `${first + shown.length}\t${clip(line, LINE_LIMIT)}`;
    size += numbered.length + 1;
    if (size > PAGE_LIMIT) break;
    shown.push(numbered);
  }

  return { text: shown.join("\n"), lastShown: first + shown.length - 1 };
}

/** So that all of a stored output can be read by line numbers. */
export function wrapLongLines(text: string): string {
  const piece = new RegExp(`.{1,${LINE_LIMIT / 2}}`, "gsu");

  return text
    .split("\n")
    .flatMap((line) => (line.length > LINE_LIMIT ? (line.match(piece) ?? []) : line))
    .join("\n");
}
