import type { Trigger } from "../../intake/trigger.js";
import { markHandled } from "../../store/deliveries.js";
import { withdrawMessages } from "../../store/inbox.js";
import { findPullRequest } from "../../store/pull-requests.js";
import { type Run, requestStop, wakeRun } from "../../store/runs.js";
import { tallyClosedPull } from "../../store/tallies.js";
import { enqueueRun } from "../jobs.js";
import { noteClose } from "../memory/after-close.js";
import { requestOf } from "../request.js";
import { type Dispatch, sameLabel } from "./context.js";
import { liveRunFor } from "./runs.js";

export async function onLabelRemoved(
  dispatch: Dispatch<Trigger & { type: "label_removed" }>,
): Promise<void> {
  const { label, sender } = dispatch.trigger;
  const run = await liveRunFor(dispatch);

  if (run && sameLabel(label, requestOf(run).config.label)) {
    await stopRun(dispatch, run, `Stopped, because ${sender} removed the label.`);
  }
}

export async function onClosed(dispatch: Dispatch<Trigger & { type: "closed" }>): Promise<void> {
  await noteClose(dispatch);

  const { store, trigger, receivedAt: closedAt } = dispatch;
  const { repository, number, pull, merged } = trigger;
  if (pull && (await findPullRequest(store.db, repository.id, number))) {
    await tallyClosedPull(store.db, { repositoryId: repository.id, number, merged, closedAt });
  }

  const run = await liveRunFor(dispatch);
  const what = `${pull ? "pull request" : "issue"} was ${merged ? "merged" : "closed"}`;

  if (run) await stopRun(dispatch, run, `Stopped, because the ${what}.`);
}

/** Raises the run's stop flag. A waiting run is woken, so that it can end and say so. */
export function stopRun({ store, deliveryId }: Dispatch, run: Run, reason: string): Promise<void> {
  return store.transaction(async (tx) => {
    await requestStop(tx, run.id, reason);
    await withdrawMessages(tx, run.id);
    if (await wakeRun(tx, run.id)) await enqueueRun(store, tx, run);

    await markHandled(tx, deliveryId);
  });
}
