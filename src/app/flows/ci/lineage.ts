import { isBotLogin } from "../../../domain/review.js";
import type { RunState } from "../../../domain/run-state.js";
import type { Db } from "../../../store/database/db.js";
import type { Watch } from "../../../store/queries/ci.js";
import { latestRunFor, type Run, runsOnBranch, setRequest } from "../../../store/queries/runs.js";
import { stateOf } from "../../shared/history.js";
import type { Repair } from "../../shared/repair.js";
import { requestOf } from "../../shared/request.js";

export interface RepairRun {
  run: Run;
  repair: Repair;
  state: RunState | undefined;
}

export interface Lineage {
  /** The repairs since a person last pushed, newest first. */
  repairs: RepairRun[];
  /** How many there have been since a person last asked for one, whoever pushed in between. */
  unasked: number;
  /** Those that set out from the watched commit. */
  fromHere: RepairRun[];
  /** The one that pushed it. */
  maker: RepairRun | undefined;
}

/** A bot's push, such as a formatter's, leaves the count of repairs as it is. */
export async function lineageOf(db: Db, watch: Watch): Promise<Lineage> {
  const ever = (await runsOnBranch(db, watch.repositoryId, watch.branch)).flatMap((run) => {
    const { repair, trigger } = requestOf(run);
    const asked = trigger.type === "command" && !isBotLogin(trigger.sender);
    return repair && run.subject === watch.pullNumber ? { run, repair, asked } : [];
  });
  const lastAsked = ever.findIndex(({ asked }) => asked);
  const all: RepairRun[] = [];

  for (const { run, repair } of ever) {
    all.push({ run, repair, state: await stateOf(db, run.id) });
    if (repair.attempt === 1) break;
  }

  return {
    repairs: all.filter(({ repair }) => !repair.superseded),
    unasked: lastAsked < 0 ? ever.length : lastAsked,
    fromHere: all.filter(({ repair }) => repair.sha === watch.sha),
    maker: all.find(
      ({ run, state }) => state?.pushed?.branch === run.branch && state.pushed.commit === watch.sha,
    ),
  };
}

/** A person has pushed `head`. If that is told late, the repairs from there on still count. */
export async function resetRepairs(
  db: Db,
  repositoryId: string,
  pullNumber: number,
  head: string,
): Promise<void> {
  const latest = await latestRunFor(db, repositoryId, pullNumber);
  const runs = latest ? await runsOnBranch(db, repositoryId, latest.branch) : [];

  for (const run of runs.toReversed()) {
    const { repair, ...request } = requestOf(run);
    if (!repair || repair.superseded) continue;
    if (repair.sha === head) return;

    await setRequest(db, run.id, { ...request, repair: { ...repair, superseded: true } });
  }
}
