import type { RunState } from "../../core/run-state.js";
import type { Repair } from "../../intake/ci/task.js";
import type { Watch } from "../../store/ci.js";
import type { Db } from "../../store/db.js";
import { type Run, runsOnBranch } from "../../store/runs.js";
import { stateOf } from "../history.js";
import { requestOf } from "../request.js";

export interface RepairRun {
  run: Run;
  repair: Repair;
  state: RunState | undefined;
}

export interface Lineage {
  /** The repairs since a person last pushed, newest first. */
  repairs: RepairRun[];
  /** Those that set out from the watched commit. */
  fromHere: RepairRun[];
  /** The one that pushed it. */
  maker: RepairRun | undefined;
}

/** Follows Forge's pushes back from the commit. The first commit that is not Forge's ends the count. */
export async function lineageOf(db: Db, watch: Watch): Promise<Lineage> {
  const repairs: RepairRun[] = [];
  let commit = watch.sha;

  for (const run of await runsOnBranch(db, watch.repositoryId, watch.branch)) {
    if (run.subject !== watch.pullNumber) continue;

    const { repair } = requestOf(run);
    const state = await stateOf(db, run.id);
    const pushedIt = state?.pushed?.branch === run.branch && state.pushed.commit === commit;

    if (repair && (pushedIt || repair.sha === commit)) repairs.push({ run, repair, state });
    if (pushedIt) commit = state.start.commit;
  }

  return {
    repairs,
    fromHere: repairs.filter(({ repair }) => repair.sha === watch.sha),
    maker: repairs.find(({ state }) => state?.pushed?.commit === watch.sha),
  };
}
