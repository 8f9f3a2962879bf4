import { foldEvents, type RunState } from "../core/run-state.js";
import type { Db } from "../store/db.js";
import { readEvents } from "../store/event-log.js";
import { runsOnBranch } from "../store/runs.js";

export async function stateOf(db: Db, runId: string): Promise<RunState | undefined> {
  return foldEvents(await readEvents(db, runId));
}

/** The runs on a branch since its pull request was begun, oldest first. */
export async function roundsOn(db: Db, repositoryId: string, branch: string): Promise<RunState[]> {
  const rounds: RunState[] = [];

  for (const run of await runsOnBranch(db, repositoryId, branch)) {
    const state = await stateOf(db, run.id);
    if (state) rounds.unshift(state);

    // A branch's name can be used again after its pull request is gone.
    if (run.kind === "issue" && state?.pushed) break;
  }
  return rounds;
}
