import { z } from "zod";
import { success } from "../core/tool-result.js";
import { lines, listSome, shortSha } from "../core/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const commitChanges: Tool = defineTool({
  name: "commit_changes",
  description:
    "Commit exactly what the last plan_commit included. After the verdict review, accept_risks " +
    "gives your reason, which reviewers will read.",
  input: z.object({ accept_risks: z.string().trim().optional() }),
  needs: ["committer"],
  effect: "deliver",
  timeoutMs: 3 * MINUTE,

  async run({ accept_risks }, { committer }) {
    const result = await committer.commit(accept_risks || undefined);
    if (!result.ok) return refused(result);

    const { commit, remaining } = result;
    const text = lines(
      `Committed ${shortSha(commit.sha)}: ${listSome(commit.paths, 100) || "the merge"}`,
      remaining.length
        ? `Still uncommitted: ${listSome(remaining)}`
        : "Nothing remains uncommitted.",
    );

    return success(text, { commit: commit.sha });
  },
});
