// A watch is a row and one delayed job, so waiting holds no worker and survives a restart.
import type { Repository } from "../../../domain/repository.js";
import type { Db } from "../../../store/database/db.js";
import type { Store } from "../../../store/open.js";
import {
  endTurn,
  type NewWatch,
  parkedWatches,
  touchWatch,
  type Watch,
} from "../../../store/queries/ci.js";
import { storeDelivery } from "../../../store/queries/deliveries.js";
import { liveRunOnBranch, lockRun, type Run } from "../../../store/queries/runs.js";
import type { CiLook } from "../../intake/ci-triggers.js";
import { requestOf } from "../../shared/request.js";
import { QUIET_SECONDS, secondsToWait } from "./timing.js";

interface Watched {
  store: Store;
  repository: Repository;
}

async function scheduleLook(
  { store, repository }: Watched,
  tx: Db,
  { pullNumber: number, requester: sender, sha, turn }: Watch,
  delaySeconds: number,
): Promise<void> {
  const trigger: CiLook = { type: "ci_look", repository, number, sender, sha, turn };
  // Not the pull request's own key: reading logs must not hold up a `/forge stop`.
  const key = `${repository.id}#${number}/ci`;
  const id = `${key}/${sha}/${turn}`;

  await storeDelivery(tx, { id, event: "ci_look", trigger });
  await store.queues.enqueue(tx, { queue: "dispatch", key, deliveryId: id, delaySeconds });
}

async function touch(watched: Watched, tx: Db, fields: NewWatch): Promise<void> {
  const now = new Date();
  const watch = await touchWatch(tx, fields, now);

  await scheduleLook(watched, tx, watch, watch.asked ? 0 : secondsToWait(watch, false, now));
}

/** Has the commit looked at once it has been quiet, or at once if a person asked. */
export function watchCommit(watched: Watched, fields: NewWatch): Promise<void> {
  return watched.store.transaction((tx) => touch(watched, tx, fields));
}

export function lookAgain(
  watched: Watched,
  watch: Watch,
  changes: Partial<Watch>,
  seconds = QUIET_SECONDS,
): Promise<void> {
  return watched.store.transaction(async (tx) => {
    const next = await endTurn(tx, watch, changes);
    if (next) await scheduleLook(watched, tx, next, seconds);
  });
}

/** True if a run is live on the branch. Its row is locked, so its end cannot be missed. */
export function parkBehindLiveRun(store: Store, watch: Watch): Promise<boolean> {
  return store.transaction(async (tx) => {
    const live = await liveRunOnBranch(tx, watch.repositoryId, watch.branch);
    if (!live || (await lockRun(tx, live.id))?.state === "finished") return false;

    await endTurn(tx, watch, { state: "parked" });
    return true;
  });
}

/** Call this in the transaction that finishes the run. */
export async function wakeWatches(store: Store, tx: Db, run: Run): Promise<void> {
  for (const watch of await parkedWatches(tx, run.repositoryId, run.branch)) {
    await touch({ store, repository: requestOf(run).repository }, tx, watch);
  }
}
