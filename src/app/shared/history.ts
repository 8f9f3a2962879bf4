import { FLOWS, type Flow } from "../../domain/flow.js";
import { foldEvents } from "../../domain/run-fold.js";
import type { RunState } from "../../domain/run-state.js";
import type { Db } from "../../store/database/db.js";
import { readEvents } from "../../store/log/event-log.js";
import { runsOnBranch } from "../../store/queries/runs.js";

export async function stateOf(db: Db, runId: string): Promise<RunState | undefined> {
  return foldEvents(await readEvents(db, runId));
}

export interface Round extends RunState {
  flow: Flow;
}

/** The runs on a branch since its pull request was begun, oldest first. */
export async function roundsOn(db: Db, repositoryId: string, branch: string): Promise<Round[]> {
  const rounds: Round[] = [];

  for (const run of await runsOnBranch(db, repositoryId, branch)) {
    const state = await stateOf(db, run.id);
    const flow = FLOWS[run.kind];
    if (state) rounds.unshift({ ...state, flow });

    // A branch's name can be used again after its pull request is gone.
    if (flow.opensPull && state?.pushed) break;
  }
  return rounds;
}
