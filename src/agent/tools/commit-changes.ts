import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { lines, listSome, shortSha } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const commitChanges: Tool = defineTool({
  name: "commit_changes",
  description: "Commit what plan_commit vetted.",
  input: z.object({
    accept_risks: z.string().trim().optional(),
    summary: z.string().trim().optional(),
  }),
  needs: ["committer"],
  effect: "deliver",
  timeoutMs: 3 * MINUTE,
  claimsDone: ({ summary }) => Boolean(summary),

  async run({ accept_risks, summary }, { committer }) {
    const result = await committer.commit(accept_risks || undefined);
    if (!result.ok) return refused(result);

    const { commit, remaining } = result;
    const text = lines(
      `Committed ${shortSha(commit.sha)}: ${listSome(commit.paths, 100) || "the merge"}`,
      remaining.length
        ? `Still uncommitted: ${listSome(remaining)}`
        : "Nothing remains uncommitted.",
    );

    const finishes = summary && remaining.length === 0;
    return { ...success(text, { commit: commit.sha }), ...(finishes && { account: summary }) };
  },
});
