import { FLOWS } from "../../domain/flow.js";
import type { Outcome } from "../../domain/outcome.js";
import type { RunState } from "../../domain/run-state.js";
import { findPullRequest } from "../../store/queries/pull-requests.js";
import { runsOnBranch } from "../../store/queries/runs.js";
import { type Attempt, fetchCommit } from "../attempt/attempt.js";
import { stateOf } from "../shared/history.js";

type OfRun = Pick<Attempt, "store" | "run">;

/** The other runs that pushed to this run's pull request, oldest first. */
async function earlierRounds({ store, run }: OfRun): Promise<RunState[]> {
  if (FLOWS[run.kind].subject === "issue") return [];

  const own = await findPullRequest(store.db, run.repositoryId, run.subject);
  const rounds: RunState[] = [];

  for (const other of await runsOnBranch(store.db, run.repositoryId, run.branch)) {
    const flow = FLOWS[other.kind];
    const subject = flow.subject === "issue" ? own?.issue : run.subject;
    const state =
      other.id !== run.id && other.subject === subject && (await stateOf(store.db, other.id));
    if (!state || state.pushed?.branch !== run.branch) continue;

    rounds.unshift(state);
    if (flow.opensPull) break;
  }
  return rounds;
}

export async function earlierOutcomes(attempt: OfRun): Promise<Outcome[]> {
  return (await earlierRounds(attempt)).flatMap((round) => round.outcome ?? []);
}

/**
 * The last commit before any of Forge's on the branch at `head`, which leaves its base at `fork`.
 * Undefined if Forge has not pushed there.
 */
export async function findBeforeForge(
  attempt: Attempt,
  head: string,
  fork: string,
): Promise<string | undefined> {
  const { store, run, workspace } = attempt;
  if (await findPullRequest(store.db, run.repositoryId, run.subject)) return fork;

  const [first] = await earlierRounds(attempt);
  if (!first) return undefined;

  const leadsTo = async (older: string, newer: string): Promise<boolean> =>
    (await workspace.history.mergeBase(older, newer)) === older;
  const commit = first.start.beforeForge ?? first.start.commit;

  // After a rebase or a merge of the base, the fork is the only commit known to be free of Forge's.
  const stands =
    (await fetchCommit(attempt, commit)) &&
    (await leadsTo(fork, commit)) &&
    (await leadsTo(commit, head));
  return stands ? commit : fork;
}
