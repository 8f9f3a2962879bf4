import { lastMessageId } from "../../domain/run-state.js";
import type { Db } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import { readDelivery } from "../../store/queries/deliveries.js";
import { listMessages } from "../../store/queries/inbox.js";
import { lockRun, type Run, settleRun } from "../../store/queries/runs.js";
import { tallyResult } from "../../store/queries/tallies.js";
import { wakeWatches } from "../flows/ci/watch.js";
import { triggerSchema } from "../intake/trigger.js";
import { enqueueLearning } from "../memory/jobs.js";
import type { Conclusion } from "../publish/endings.js";
import { acceptTrigger, enqueueRun } from "../shared/enqueue.js";
import { stateOf } from "../shared/history.js";
import { requestOf } from "../shared/request.js";

/** Frees the worker. The row is locked, so no message can slip in between the look and the change. */
export async function settle(store: Store, run: Run, conclusion: Conclusion): Promise<void> {
  const read = lastMessageId(await stateOf(store.db, run.id));

  await store.transaction(async (tx) => {
    const current = await lockRun(tx, run.id);
    const messages = await listMessages(tx, run.id);

    if (conclusion === "waiting") {
      const answered = current?.stopReason || messages.some((it) => !it.deferred && it.id > read);
      await settleRun(tx, run.id, run.attempt, { state: answered ? "queued" : "waiting" });
      if (answered) await enqueueRun(store, tx, run);
      return;
    }

    await settleRun(tx, run.id, run.attempt, { state: "finished", result: conclusion });
    await tallyResult(tx, conclusion);
    if (run.kind === "verify") return;

    await wakeWatches(store, tx, run);
    await enqueueLearning(store, tx, requestOf(run).repository, { runId: run.id });
    for (const { kind, id, deferred, deliveryId } of messages) {
      const unread = kind === "instruction" && (deferred || id > read);
      if (unread && deliveryId) await dispatchAgain(store, tx, deliveryId, run.id);
    }
  });
}

/** An instruction that came too late for this run starts the next. */
async function dispatchAgain(
  store: Store,
  tx: Db,
  deliveryId: string,
  runId: string,
): Promise<void> {
  const delivery = await readDelivery(tx, deliveryId);
  if (!delivery) return;

  const trigger = triggerSchema.parse(delivery.trigger);
  await acceptTrigger(store, tx, {
    id: `${deliveryId}/after/${runId}`,
    event: delivery.event,
    trigger,
  });
}
