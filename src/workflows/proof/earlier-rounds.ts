import type { RunState } from "../../core/run-state.js";
import { findPullRequest } from "../../store/pull-requests.js";
import { runsOnBranch } from "../../store/runs.js";
import { stateOf } from "../history.js";
import { type Attempt, fetchCommit } from "../runs/attempt.js";

/** The other runs that pushed to this run's pull request, oldest first. */
export async function earlierRounds({ store, run }: Attempt): Promise<RunState[]> {
  if (run.kind === "issue") return [];

  const own = await findPullRequest(store.db, run.repositoryId, run.subject);
  const rounds: RunState[] = [];

  for (const other of await runsOnBranch(store.db, run.repositoryId, run.branch)) {
    const subject = other.kind === "issue" ? own?.issue : run.subject;
    const state =
      other.id !== run.id && other.subject === subject && (await stateOf(store.db, other.id));
    if (!state || state.pushed?.branch !== run.branch) continue;

    rounds.unshift(state);
    if (other.kind === "issue") break;
  }
  return rounds;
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
