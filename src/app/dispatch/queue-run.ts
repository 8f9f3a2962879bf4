// The ways in which a delivery reaches a run. Each marks it handled in the same transaction.
import { messageOf } from "../../domain/errors.js";
import { FLOWS, type RunKind } from "../../domain/flow.js";
import { showComment } from "../../github/comments.js";
import { getItem } from "../../github/issues.js";
import { hasLabel } from "../../github/labels.js";
import { markHandled } from "../../store/queries/deliveries.js";
import { type NewMessage, postMessage } from "../../store/queries/inbox.js";
import { touchMemory } from "../../store/queries/lessons-repositories.js";
import {
  createRun,
  latestRunFor,
  lockRun,
  type Run,
  reopenRun,
  wakeRun,
} from "../../store/queries/runs.js";
import { queuedStatus } from "../report/status.js";
import { commentKey, enqueueRun } from "../shared/enqueue.js";
import { type Asked, type RunRequest, requestOf } from "../shared/request.js";
import { labelStands, momentOf, whyNotOpen } from "../shared/standing.js";
import { whyNoRun } from "../upkeep/allowance.js";
import { type Dispatch, reply } from "./context.js";

export type Order = Pick<RunRequest, "config" | "task" | "base" | "covered"> & {
  kind: RunKind;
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
  const { kind, branch, subject, sharedStatusId, ...frozen } = order;

  const asked = await confirm(dispatch, subject, order.config.label);
  if (!asked) return;

  const refusal = await whyNoRun(dispatch, repository, subject);
  if (refusal) {
    // A label or a red check can come as several deliveries, so those are answered once a day.
    const today = dispatch.receivedAt.toISOString().slice(0, 10);
    return reply(dispatch, refusal, trigger.type === "command" ? undefined : refusal + today);
  }

  const request: RunRequest = { ...frozen, deliveryId, trigger, repository, asked };
  const statusCommentId = FLOWS[kind].isAside
    ? undefined
    : await announce(dispatch, subject, request, sharedStatusId);

  await store.transaction(async (tx) => {
    const run = await createRun(tx, {
      repositoryId: repository.id,
      repository: repository.name,
      installationId: repository.installationId,
      kind,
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

/** The request's moment, if it still stands. A command that comes to nothing is answered. */
async function confirm(
  dispatch: Dispatch,
  subject: number,
  label: string,
): Promise<Asked | undefined> {
  const { client, trigger, receivedAt } = dispatch;
  const item = await getItem(client, subject);

  if (!item?.open) {
    if (item && trigger.type === "command") {
      await reply(dispatch, `Forge did not start, because ${whyNotOpen(item)}.`);
    }
    return undefined;
  }

  const byLabel = trigger.type === "issue_labelled";
  if (byLabel && !(await labelStands(client, trigger, item, label))) return undefined;

  // What the issue had when the person spoke, which a late delivery still tells.
  const then = "issue" in trigger && trigger.number === subject && trigger.issue?.labels;
  const labelled = byLabel || hasLabel({ labels: then || item.labels }, label);
  return { ...momentOf(trigger, receivedAt), labelled };
}

/** Sends a finished run back to the queue, to go on from where its log ends, with these settings. */
export async function requeueRun(
  dispatch: Dispatch,
  run: Run,
  config: RunRequest["config"],
): Promise<void> {
  const { store, trigger, deliveryId } = dispatch;
  const { repository } = trigger;

  const asked = await confirm(dispatch, run.subject, config.label);
  if (!asked) return;

  const renewed = { deliveryId, repository, config, asked, retriedAfter: run.attempt };
  const request = { ...requestOf(run), ...renewed };
  const statusCommentId = FLOWS[run.kind].isAside
    ? undefined
    : await announce(dispatch, run.subject, request);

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
