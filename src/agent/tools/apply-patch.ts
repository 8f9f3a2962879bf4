import { z } from "zod";
import { replaceEvery, replaceText } from "./editor/text-edit.js";
import { editFile } from "./runtime/edit.js";
import { defineTool, MINUTE, type Tool } from "./runtime/tool.js";

export const applyPatch: Tool = defineTool({
  name: "apply_patch",
  description: "Replace unique text.",
  input: z.object({
    path: z.string().min(1),
    old_text: z.string(),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
  }),
  needs: ["files", "editor"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  run({ path, old_text, new_text, replace_all }, use) {
    const replace = replace_all ? replaceEvery : replaceText;
    return editFile(use, path, (bytes) => replace(bytes, old_text, new_text), { byText: true });
  },
});
