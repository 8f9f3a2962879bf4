import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { splitLines } from "../../text/text-file.js";
import { count, lines } from "../../text/words.js";
import { rewriteText } from "./editor/text-edit.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const writeFile: Tool = defineTool({
  name: "write_file",
  description: "Write a whole file.",
  input: z.object({ path: z.string().min(1), content: z.string() }),
  needs: ["files", "editor"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run({ path, content }, { files, editor }) {
    const existing = await files.read(path);
    const rewritten = rewriteText(existing.ok ? existing.bytes : undefined, content);
    if (!rewritten.ok) return refused(rewritten);

    const written = await editor.write(path, rewritten.bytes);
    if (!written.ok) return refused(written);

    const size = count(splitLines(content).length, "line");
    const done = `${written.created ? "Created" : "Replaced"} ${path} (${size}).`;
    return success(lines(done, written.warning), { path });
  },
});
