import { z } from "zod";
import { success } from "../core/tool-result.js";
import { listSome } from "../core/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const finishWorktreeBranch: Tool = defineTool({
  name: "finish_worktree_branch",
  description: "Leave that copy.",
  input: z.object({ action: z.enum(["adopt", "discard"]), reason: z.string().optional() }),
  needs: ["attempts"],
  effect: "write",
  timeoutMs: 5 * MINUTE,

  async run({ action, reason = "" }, { attempts }) {
    const result = await attempts.finish(action, reason);
    if (!result.ok) return refused(result);

    const verb = action === "adopt" ? "Adopted" : "Discarded";
    const files = listSome(result.paths) || "no file";
    return success(`${verb} the changes to ${files}. You are back in your own files.`);
  },
});
