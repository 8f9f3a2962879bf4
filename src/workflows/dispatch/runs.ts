// The ways in which a delivery reaches a run. Each marks it handled in the same transaction.
import { messageOf } from "../../core/errors.js";
import { showComment } from "../../github/comments.js";
import { queuedStatus } from "../../report/status.js";
import { markHandled } from "../../store/deliveries.js";
import { type NewMessage, postMessage } from "../../store/inbox.js";
import { touchMemory } from "../../store/lessons-repositories.js";
import {
  createRun,
  latestRunFor,
  lockRun,
  type Run,
  reopenRun,
  wakeRun,
} from "../../store/runs.js";
import { commentKey, enqueueRun } from "../jobs.js";
import { type RunRequest, requestOf } from "../request.js";
import { whyNoRun } from "../upkeep/allowance.js";
import { type Dispatch, reply } from "./context.js";

export type Order = Pick<RunRequest, "config" | "task" | "base" | "covered"> & {
  branch: string;
  /** The issue or pull request that the run reports on. */
  subject: number;
  repair?: RunRequest["repair"];
  /** An earlier run's status comment, which this run takes over. */
  sharedStatusId?: string | null;
};

export async function liveRunFor({ store, trigger }: Dispatch): Promise<Run | undefined> {
  const run = await latestRunFor(store.db, trigger.repository.id, trigger.number);
  return run?.state === "finished" ? undefined : run;
}

export async function queueRun(dispatch: Dispatch, order: Order): Promise<void> {
  const { store, trigger, deliveryId } = dispatch;
  const { repository } = trigger;
  const { branch, subject, sharedStatusId, ...frozen } = order;

  const refusal = await whyNoRun(dispatch, repository, subject);
  if (refusal) {
    // A label or a red check can come as several deliveries, so those are answered once a day.
    const today = dispatch.receivedAt.toISOString().slice(0, 10);
    return reply(dispatch, refusal, trigger.type === "command" ? deliveryId : refusal + today);
  }

  const request: RunRequest = { ...frozen, deliveryId, trigger, repository };
  const statusCommentId = await announce(dispatch, subject, request, sharedStatusId);

  await store.transaction(async (tx) => {
    const run = await createRun(tx, {
      repositoryId: repository.id,
      repository: repository.name,
      installationId: repository.installationId,
      kind: order.task.kind,
      requester: trigger.sender,
      branch,
      subject,
      request,
      statusCommentId,
    });
    if (!run) throw new Error(`Another run took ${branch} first. The next try will join it.`);

    await touchMemory(tx, repository);
    await enqueueRun(store, tx, run);
    await markHandled(tx, deliveryId);
    dispatch.log.info({ run: run.id, branch }, "Run queued");
  });
}

/** Sends a finished run back to the queue, to go on from where its log ends. */
export async function requeueRun(dispatch: Dispatch, run: Run): Promise<void> {
  const { store, trigger, deliveryId } = dispatch;
  const request = { ...requestOf(run), deliveryId, repository: trigger.repository };
  const statusCommentId = await announce(dispatch, run.subject, request);

  await store.transaction(async (tx) => {
    await reopenRun(tx, run.id, { request, statusCommentId, requester: trigger.sender });
    await enqueueRun(store, tx, run);
    await markHandled(tx, deliveryId);
  });
}

/** Writes to a run's inbox, and wakes the run if it waits. False if it has finished meanwhile. */
export function sendToRun(
  { store, trigger, deliveryId }: Dispatch,
  runId: string,
  message: Omit<NewMessage, "author" | "deliveryId">,
): Promise<boolean> {
  return store.transaction(async (tx) => {
    const run = await lockRun(tx, runId);
    if (!run || run.state === "finished") return false;

    await postMessage(tx, runId, { ...message, author: trigger.sender, deliveryId });
    if (!message.deferred && (await wakeRun(tx, runId))) await enqueueRun(store, tx, run);

    await markHandled(tx, deliveryId);
    return true;
  });
}

/** Posted before the run exists, so that the worker never races it. A failure must not lose the run. */
async function announce(
  { client, log }: Dispatch,
  number: number,
  { deliveryId, task }: RunRequest,
  knownId?: string | null,
): Promise<string | undefined> {
  try {
    const place = { number, key: commentKey("status", deliveryId), knownId };
    return await showComment(client, place, queuedStatus(task.criteria));
  } catch (error) {
    log.warn(`The status comment could not be posted yet. ${messageOf(error)}`);
    return undefined;
  }
}
