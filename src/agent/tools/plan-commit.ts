import { z } from "zod";
import type { CommitPlan } from "../../domain/plan.js";
import { success } from "../../domain/tool-result.js";
import { lines, listSome, titledList } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

const NEXT_STEP: Record<CommitPlan["verdict"], string> = {
  ready: "Next: commit_changes.",
  review:
    "Next: mend the risks and plan again, or call commit_changes with accept_risks: your reason, for reviewers.",
  blocked: "Next: mend or revert what blocks the commit, then call plan_commit again.",
};

export const planCommit: Tool = defineTool({
  name: "plan_commit",
  description: "Vet a commit.",
  input: z.object({ message: z.string().trim().min(1), paths: z.array(z.string()).optional() }),
  needs: ["committer"],
  effect: "deliver",
  timeoutMs: 3 * MINUTE,

  async run({ message, paths }, { committer }) {
    const result = await committer.plan(message, paths?.length ? paths : undefined);
    if (!result.ok) return refused(result);

    const { verdict, include, leaveOut, risks, blockers } = result.plan;
    const text = lines(
      `Verdict: ${verdict}`,
      result.plan.message.trim() !== message && `The message will be:\n${result.plan.message}`,
      `Include: ${listSome(include, 100) || "nothing"}`,
      titledList(
        "Leave out:",
        leaveOut.map(({ path, reason }) => `${path}: ${reason}`),
      ),
      titledList(
        "Blockers:",
        blockers.map((finding) => finding.message),
      ),
      titledList(
        "Risks:",
        risks.map((finding) => finding.message),
      ),
      titledList("Check your diff against these lessons:", result.lessons),
      NEXT_STEP[verdict],
    );

    return success(text, { verdict, files: include.length });
  },
});
