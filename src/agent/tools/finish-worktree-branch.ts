import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { listSome } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const finishWorktreeBranch: Tool = defineTool({
  name: "finish_worktree_branch",
  description: "Leave it.",
  input: z.object({ action: z.enum(["adopt", "discard"]), reason: z.string().optional() }),
  needs: ["branches"],
  effect: "write",
  timeoutMs: 5 * MINUTE,

  async run({ action, reason = "" }, { branches }) {
    const result = await branches.finish(action, reason);
    if (!result.ok) return refused(result);

    const verb = action === "adopt" ? "Adopted" : "Discarded";
    const files = listSome(result.paths) || "no file";
    return success(`${verb} the changes to ${files}. You are back in your own files.`);
  },
});
