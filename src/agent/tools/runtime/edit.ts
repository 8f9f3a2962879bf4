import { success, type ToolResult } from "../../../domain/tool-result.js";
import { parseTextFile, splitLines } from "../../../text/text-file.js";
import { lines } from "../../../text/words.js";
import type { Answer, Capabilities } from "./capabilities.js";
import { numberLines } from "./pages.js";
import { refused } from "./tool.js";

const CONTEXT_LINES = 2;
const MOST_LINES_SHOWN = 24;

type Edit = Answer<{ bytes: Buffer; startLine: number; endLine: number; note?: string }>;

/** Reads, changes and writes one file. It shows the place unless the model knows how that reads. */
export async function editFile(
  { files, editor }: Pick<Capabilities, "files" | "editor">,
  path: string,
  change: (bytes: Buffer) => Edit,
  { byText }: { byText: boolean },
): Promise<ToolResult> {
  const file = await files.read(path);
  if (!file.ok) return refused(file);

  const edit = change(file.bytes);
  if (!edit.ok) return refused(edit);

  const written = await editor.write(path, edit.bytes);
  if (!written.ok) return refused(written);

  const first = Math.max(1, edit.startLine - CONTEXT_LINES);
  const last = edit.endLine + CONTEXT_LINES;
  const matchedExactly = byText && edit.note === undefined;
  const place =
    !matchedExactly && last - first < MOST_LINES_SHOWN
      ? numberLines(splitLines(parseTextFile(edit.bytes)?.text ?? ""), first, last).text
      : whereItIs(edit);

  return success(lines(`Edited ${file.path}.`, edit.note, written.warning, place), { path });
}

function whereItIs({ startLine, endLine }: { startLine: number; endLine: number }): string {
  return endLine < startLine
    ? `What followed the removed text is now at line ${startLine}.`
    : `The new text is lines ${startLine}-${endLine}.`;
}
