import { createHash } from "node:crypto";
import type { CiHint } from "../intake/ci/triggers.js";
import type { Installed } from "../intake/installed.js";
import type { Trigger } from "../intake/trigger.js";
import type { Db } from "../store/db.js";
import { storeDelivery } from "../store/deliveries.js";
import type { Store } from "../store/open.js";
import type { Run } from "../store/runs.js";

/** Stores a trigger with its dispatch job. A delivery that was seen before changes nothing. */
export async function acceptTrigger(
  store: Store,
  tx: Db,
  delivery: { id: string; event: string; trigger: Trigger | CiHint | Installed },
): Promise<void> {
  if (!(await storeDelivery(tx, delivery))) return;

  const key = dispatchKey(delivery.trigger);
  await store.queues.enqueue(tx, { queue: "dispatch", key, deliveryId: delivery.id });
}

function dispatchKey(trigger: Trigger | CiHint | Installed): string {
  // One key, so that an installation with many repositories takes up one worker.
  if (trigger.type === "installed") return `installation:${trigger.repository.installationId}`;

  return `${trigger.repository.id}#${trigger.type === "ci_hint" ? trigger.sha : trigger.number}`;
}

/** The key is the repository and the head branch, so an issue and its pull request are one. */
export function enqueueRun(store: Store, tx: Db, run: Run, delaySeconds?: number): Promise<void> {
  const { id: runId, repositoryId, branch, installationId } = run;
  const key = `${repositoryId}:${branch}`;

  return store.queues.enqueue(tx, { queue: "runs", key, runId, installationId, delaySeconds });
}

/** The marker key of a comment: the same cause and purpose always give the same one. */
export function commentKey(purpose: string, cause: string): string {
  return `${purpose}:${createHash("sha256").update(cause).digest("hex").slice(0, 16)}`;
}

/** The purpose of the comment that shows the request at this place in a run's log. */
export function waitPurpose(seq: number): string {
  return `wait-${seq}`;
}
