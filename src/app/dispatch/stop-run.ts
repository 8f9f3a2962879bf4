import { sameLabel } from "../../github/labels.js";
import { markHandled } from "../../store/queries/deliveries.js";
import { withdrawMessages } from "../../store/queries/inbox.js";
import { type Run, requestStop, wakeRun } from "../../store/queries/runs.js";
import { enqueueRun } from "../shared/enqueue.js";
import { requestOf } from "../shared/request.js";
import { reasonToStop } from "../shared/standing.js";
import type { Dispatch } from "./context.js";
import { liveRunFor } from "./queue-run.js";

/** Raises the run's stop flag. A waiting run is woken, so that it can end and say so. */
export function stopRun({ store, deliveryId }: Dispatch, run: Run, reason: string): Promise<void> {
  return store.transaction(async (tx) => {
    await requestStop(tx, run.id, reason);
    await withdrawMessages(tx, run.id);
    if (await wakeRun(tx, run.id)) await enqueueRun(store, tx, run);

    await markHandled(tx, deliveryId);
  });
}

/** After a close or the removal of a label, which a person may have undone since. */
export async function stopIfUnwanted(dispatch: Dispatch): Promise<void> {
  const { store, client, trigger } = dispatch;
  const run = await liveRunFor(dispatch);
  if (!run) return;

  const { label } = requestOf(run).config;
  const removedIt = trigger.type === "label_removed" && sameLabel(trigger.label, label);
  const why = await reasonToStop(
    { db: store.db, client },
    run,
    removedIt ? trigger.sender : undefined,
  );
  if (why && !run.stopReason) await stopRun(dispatch, run, why);
}
