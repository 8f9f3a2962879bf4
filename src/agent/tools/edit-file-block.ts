import { z } from "zod";
import { replaceLines } from "./editor/text-edit.js";
import { editFile } from "./runtime/edit.js";
import { defineTool, MINUTE, type Tool } from "./runtime/tool.js";

export const editFileBlock: Tool = defineTool({
  name: "edit_file_block",
  description: "Replace lines, inclusive.",
  input: z.object({
    path: z.string().min(1),
    start_line: z.int(),
    end_line: z.int(),
    new_text: z.string(),
  }),
  needs: ["files", "editor"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  run: ({ path, start_line, end_line, new_text }, use) =>
    editFile(use, path, (bytes) => replaceLines(bytes, start_line, end_line, new_text), {
      byText: false,
    }),
});
