import type { Db } from "../../store/database/db.js";
import type { Run } from "../../store/queries/runs.js";
import { isRunKeptWaiting } from "../../store/queries/verifications.js";

/** A run needs this worker. Whatever had it goes back to the queue. */
export class GiveWay extends Error {
  override readonly name = "GiveWay";
}

/** A free worker takes a run within a second. */
const PATIENCE_SECONDS = 3;
const POLL_MS = 1000;

/** After so many times it keeps its worker, so that it ends even where runs never let up. */
const MOST_TIMES = 10;

/** The signal aborts, with `GiveWay`, once a run waits for a worker. */
export function watchForWaitingRuns(db: Db, run: Run): { signal: AbortSignal; end(): void } {
  const controller = new AbortController();

  async function look(): Promise<void> {
    if (run.postponements >= MOST_TIMES || !(await isRunKeptWaiting(db, PATIENCE_SECONDS))) return;
    controller.abort(new GiveWay("A run needs the worker."));
  }

  // A database that is away fails the next write, which is where that is handled.
  const timer = setInterval(() => look().catch(() => {}), POLL_MS);
  return { signal: controller.signal, end: () => clearInterval(timer) };
}
