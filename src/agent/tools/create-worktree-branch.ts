import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const createWorktreeBranch: Tool = defineTool({
  name: "create_worktree_branch",
  description: "Try an idea in a copy.",
  input: z.object({ name: z.string().trim().min(1).max(100) }),
  needs: ["branches"],
  effect: "write",
  // It runs the project's build.
  timeoutMs: 30 * MINUTE,

  async run({ name }, { branches }, signal) {
    const result = await branches.open(name, signal);
    if (!result.ok) return refused(result);

    return success(
      `Your tools now work in "${name}". Call finish_worktree_branch before you commit or finish.`,
    );
  },
});
