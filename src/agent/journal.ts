import type { Turn } from "../domain/conversation.js";
import type { RunState } from "../domain/run-state.js";
import { clip } from "../text/truncate.js";
import { firstLine, listSome, shortSha } from "../text/words.js";

const FAILURES_KEPT = 5;

/** What a run has decided and found, for a fresh conversation or a later run. */
export function journalOf(state: RunState): string[] {
  const { plan, notes, commits, answers, evidence, conversation } = state;
  const failed = evidence?.results.filter(({ verdict }) => verdict === "failed") ?? [];

  return [
    ...(plan ? [`Plan: ${plan.summary} (${listSome(plan.edits.map(({ path }) => path))})`] : []),
    ...notes.map(({ kind, summary }) => `${kind}: ${summary}`),
    ...failingCommands(conversation?.turns ?? []),
    ...commits.map(({ sha, message }) => `Committed ${shortSha(sha)}: ${firstLine(message)}`),
    ...[...answers.values()].map(
      ({ id, outcome, reply }) => `Answered ${id} (${outcome}): ${reply}`,
    ),
    ...(evidence ? [`Verification of ${shortSha(evidence.commit)}: ${evidence.verdict}`] : []),
    ...failed.map(({ after }) => `Failed: ${after.command} ${listSome(after.failingTests, 5)}`),
  ];
}

/** The newest of the agent's commands that failed when it last ran them. */
function failingCommands(turns: readonly Turn[]): string[] {
  const failing = new Map<string, string>();

  for (const { reply, results } of turns) {
    for (const [index, call] of reply.calls.entries()) {
      const exitCode = results[index]?.metadata?.exitCode;
      const { command } = exitCode === undefined ? {} : JSON.parse(call.arguments);
      if (typeof command !== "string") continue;

      failing.delete(command);
      if (exitCode !== 0)
        failing.set(command, `Exit code ${exitCode} when last run: ${clip(command, 200)}`);
    }
  }
  return [...failing.values()].slice(-FAILURES_KEPT);
}
