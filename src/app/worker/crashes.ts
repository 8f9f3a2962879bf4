import type { RunEvent } from "../../domain/events.js";
import type { Db } from "../../store/database/db.js";
import { readEvents } from "../../store/log/event-log.js";
import type { Run } from "../../store/queries/runs.js";

/** Attempts in a row that died with their worker and got nowhere, before the run is given up. */
export const MOST_CRASHES = 5;

/** None of these is made twice, or else the run's budget bounds it. */
const PROGRESS: RunEvent["type"][] = [
  "run_started",
  "model_replied",
  "committed",
  "work_finished",
  "pushed",
];

/** The run, counting only its crashes since it last got further. Deploys alone must not end it. */
export async function withRecentCrashes(db: Db, run: Run): Promise<Run> {
  if (run.crashes === 0) return run;

  // A log that cannot be read shows no progress, so such a run still comes to an end.
  const events = await readEvents(db, run.id).catch(() => []);
  const last = events.findLast(({ type }) => PROGRESS.includes(type));
  if (!last) return run;

  const since = run.attempt - last.attempt - run.postponements;
  return { ...run, crashes: Math.min(run.crashes, Math.max(since, 0)) };
}
