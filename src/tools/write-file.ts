import { z } from "zod";
import { rewriteText } from "../changes/text-edit.js";
import { splitLines } from "../changes/text-file.js";
import { success } from "../core/tool-result.js";
import { count, lines } from "../core/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const writeFile: Tool = defineTool({
  name: "write_file",
  description: "Create a file, or replace all of one. To change part of a file, use apply_patch.",
  input: z.object({ path: z.string().min(1), content: z.string() }),
  needs: ["files", "editor"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run({ path, content }, { files, editor }) {
    const existing = await files.read(path);
    const bytes = rewriteText(existing.ok ? existing.bytes : undefined, content);

    const written = await editor.write(path, bytes);
    if (!written.ok) return refused(written);

    const size = count(splitLines(content).length, "line");
    const done = `${written.created ? "Created" : "Replaced"} ${path} (${size}).`;
    return success(lines(done, written.warning), { path });
  },
});
