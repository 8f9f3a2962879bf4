import { z } from "zod";
import { success } from "../core/tool-result.js";
import { lines } from "../core/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const searchCode: Tool = defineTool({
  name: "search_code",
  description: "Search the files for a regular expression. Gives path:line:text.",
  input: z.object({ query: z.string().min(1), path: z.string().optional() }),
  needs: ["files"],
  effect: "read",
  timeoutMs: MINUTE,

  async run({ query, path }, { files }, signal) {
    const found = await files.search(query, path || ".", signal);
    if (!found.ok) return refused(found);

    const more = found.truncated && "[There are more matches. Narrow the query or the path.]";
    return success(lines(...found.lines, more) || "No matches.", { matches: found.lines.length });
  },
});
