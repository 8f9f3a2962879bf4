import { createHash } from "node:crypto";
import type { Db } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import { storeDelivery } from "../../store/queries/deliveries.js";
import type { Run } from "../../store/queries/runs.js";
import type { CiHint } from "../intake/ci-triggers.js";
import type { Installed } from "../intake/installed.js";
import type { Trigger } from "../intake/trigger.js";
import { requestOf } from "./request.js";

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

/**
 * The key is the repository and the head branch, so an issue and its pull request are one. The
 * verifications of a pull request have a key of their own, so that they write its comment in turn.
 */
export function enqueueRun(store: Store, tx: Db, run: Run, delaySeconds?: number): Promise<void> {
  const { id: runId, repositoryId, branch, subject, installationId } = run;
  const verifies = run.kind === "verify" ? requestOf(run).verifies : undefined;
  const key = `${repositoryId}:${verifies ? `verify ${subject}` : branch}`;
  const order = { delaySeconds, goesLast: verifies?.unasked };

  return store.queues.enqueue(tx, { queue: "runs", key, runId, installationId, ...order });
}

/** The marker key of a comment: the same cause and purpose always give the same one. */
export function commentKey(purpose: string, cause: string): string {
  return `${purpose}:${createHash("sha256").update(cause).digest("hex").slice(0, 16)}`;
}

/** The purpose of the comment that shows the request at this place in a run's log. */
export function waitPurpose(seq: number): string {
  return `wait-${seq}`;
}
