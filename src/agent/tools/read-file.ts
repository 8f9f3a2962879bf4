import { z } from "zod";
import { failure, success, type ToolResult } from "../../domain/tool-result.js";
import { parseTextFile, splitLines } from "../../text/text-file.js";
import { count, lines } from "../../text/words.js";
import { numberLines } from "./runtime/pages.js";
import { readSymbol } from "./runtime/symbol.js";
import { defineTool, refused, SECOND, type Tool } from "./runtime/tool.js";

export const readFile: Tool = defineTool({
  name: "read_file",
  description: "Read lines, or a symbol by name (path may be a folder).",
  input: z.object({
    path: z.string().min(1),
    start_line: z.int().min(0).optional(),
    end_line: z.int().min(0).optional(),
    symbol: z.string().trim().optional(),
  }),
  needs: ["files", "outputs", "symbols"],
  effect: "read",
  timeoutMs: 30 * SECOND,

  async run({ path, start_line, end_line, symbol }, { files, outputs, symbols }) {
    if (symbol) return readSymbol({ files, symbols }, symbol, path);

    const output = /^output:\d+$/.test(path) ? await outputs.read(path) : undefined;
    const file = output ? ({ ok: true, bytes: output } as const) : await files.read(path);
    if (!file.ok) return refused(file);

    const text = parseTextFile(file.bytes)?.text;
    if (text === undefined) {
      return failure("binary", `${path} is a binary file of ${count(file.bytes.length, "byte")}.`);
    }

    // Models send 0 for "not given".
    return page(splitLines(text), start_line || 1, end_line || Number.POSITIVE_INFINITY);
  },
});

function page(all: string[], first: number, last: number): ToolResult {
  if (all.length === 0) return success("The file is empty.");
  if (last < first) return failure("bad_range", "end_line is before start_line.");
  if (first > all.length) {
    return failure("bad_range", `The file has only ${count(all.length, "line")}.`);
  }

  const { text, lastShown } = numberLines(all, first, last);
  const more = `[Lines ${first}-${lastShown} of ${all.length}. Read on with start_line ${lastShown + 1}.]`;
  return success(lines(text, lastShown < all.length && more), { lines: all.length });
}
