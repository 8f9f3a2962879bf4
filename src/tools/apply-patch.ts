import { z } from "zod";
import { replaceText } from "../changes/text-edit.js";
import { editFile } from "./runtime/edit.js";
import { defineTool, MINUTE, type Tool } from "./runtime/tool.js";

export const applyPatch: Tool = defineTool({
  name: "apply_patch",
  description: "Replace old_text, which must occur exactly once in the file, with new_text.",
  input: z.object({ path: z.string().min(1), old_text: z.string(), new_text: z.string() }),
  needs: ["files", "editor"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  run: ({ path, old_text, new_text }, use) =>
    editFile(use, path, (bytes) => replaceText(bytes, old_text, new_text), { byText: true }),
});
