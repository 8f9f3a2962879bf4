import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { listSome, paragraphs } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const gitDiff: Tool = defineTool({
  name: "git_diff",
  description: "Show changes.",
  input: z.object({}),
  needs: ["changes"],
  effect: "read",
  timeoutMs: 3 * MINUTE,

  async run(_input, { changes }) {
    const found = await changes.diff();
    if (!found.ok) return refused(found);

    const { diff, uncommitted } = found;
    if (!diff && uncommitted.length === 0) return success("No changes.");

    const status = uncommitted.length
      ? `Not committed: ${listSome(uncommitted)}`
      : "All committed.";
    return success(paragraphs(status, diff));
  },
});
