import { z } from "zod";
import { success } from "../core/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const createWorktreeBranch: Tool = defineTool({
  name: "create_worktree_branch",
  description: "Try an approach in a separate copy of your files.",
  input: z.object({ name: z.string().trim().min(1).max(100) }),
  needs: ["attempts"],
  effect: "write",
  // It runs the project's build.
  timeoutMs: 30 * MINUTE,

  async run({ name }, { attempts }, signal) {
    const result = await attempts.open(name, signal);
    if (!result.ok) return refused(result);

    return success(
      `Your tools now work in "${name}". Call finish_worktree_branch before you commit or finish.`,
    );
  },
});
