import type { RunState } from "../core/run-state.js";
import { firstLine, listSome, shortSha } from "../core/words.js";

/** What a run has decided and found, for a fresh conversation or a later run. */
export function journalOf({ plan, notes, commits, answers, evidence }: RunState): string[] {
  const failed = evidence?.results.filter(({ verdict }) => verdict === "failed") ?? [];

  return [
    ...(plan ? [`Plan: ${plan.summary} (${listSome(plan.edits.map(({ path }) => path))})`] : []),
    ...notes.map(({ kind, summary }) => `${kind}: ${summary}`),
    ...commits.map(({ sha, message }) => `Committed ${shortSha(sha)}: ${firstLine(message)}`),
    ...[...answers.values()].map(
      ({ id, outcome, reply }) => `Answered ${id} (${outcome}): ${reply}`,
    ),
    ...(evidence ? [`Verification of ${shortSha(evidence.commit)}: ${evidence.verdict}`] : []),
    ...failed.map(({ after }) => `Failed: ${after.command} ${listSome(after.failingTests, 5)}`),
  ];
}
