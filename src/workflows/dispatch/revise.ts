import type { PullRequest } from "../../github/pulls.js";
import { findWriters } from "../../github/repository.js";
import { listReviews, listThreads } from "../../github/reviews.js";
import { type CollectedFeedback, collectFeedback, numberItems } from "../../intake/feedback.js";
import { reviseTask } from "../../intake/revise.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { peoplesText } from "../../report/pull-body.js";
import { FORK_DECLINED } from "../../report/replies.js";
import { feedbackOnPull } from "../../store/feedback.js";
import { listMessages } from "../../store/inbox.js";
import { findPullRequest } from "../../store/pull-requests.js";
import { latestRunFor, liveRunOnBranch, type Run, requestStop, wakeRun } from "../../store/runs.js";
import { stateOf } from "../history.js";
import { enqueueRun } from "../jobs.js";
import { requestOf } from "../request.js";
import { background } from "./background.js";
import { type Dispatch, loadConfig, reply } from "./context.js";
import { queueRun, sendToRun } from "./runs.js";

const FINISH_DRAFT = "Finish the work that this draft began.";
const AFTER_THIS_RUN = "Another run is live on this branch. The revision starts when it has ended.";
const INSTEAD_OF_WAITING =
  "The run that was waiting here ends, and its request is void. The revision starts next.";

/** The text of a message that says nothing besides its feedback items. */
export const ADDRESS_FEEDBACK = "Address the review feedback.";

/** Starts a run on the pull request's feedback, or hands the feedback to the run that is live. */
export async function revise(
  dispatch: Dispatch<CommandTrigger>,
  pull: PullRequest,
  text: string,
): Promise<void> {
  const { store, client, trigger } = dispatch;

  const refusal = whyNot(dispatch, pull);
  if (refusal) return reply(dispatch, refusal);
  if (await isCovered(dispatch, pull)) return;

  const live = await liveRunOnBranch(store.db, trigger.repository.id, pull.head);
  const own = await findPullRequest(store.db, trigger.repository.id, pull.number);
  const finishing = !text && !live && pull.draft && own?.openedAsDraft;

  const feedback = await gatherFeedback(dispatch, pull, finishing ? FINISH_DRAFT : text);
  const command = feedback.items.find(({ source }) => source === "command");
  if (finishing && command) command.finishesDraft = true;

  if (live && (await steer(dispatch, live, feedback, text))) return;

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const task = reviseTask({
    pull: { ...pull, body: peoplesText(pull.body) },
    feedback,
    ...(await background(dispatch, pull)),
  });

  await queueRun(dispatch, {
    branch: pull.head,
    subject: pull.number,
    base: pull.base,
    config: loaded.config,
    covered: feedback.covered,
    task,
  });
}

/** Why Forge may not push to this pull request's branch, if so. */
export function whyNot({ trigger }: Dispatch, pull: PullRequest): string | undefined {
  if (pull.fromFork) return FORK_DECLINED;
  if (!pull.open)
    return `This pull request is ${pull.merged ? "merged" : "closed"}, so Forge leaves it alone.`;

  return pull.head === trigger.repository.defaultBranch
    ? "This pull request's head is the default branch, and Forge never pushes to that."
    : undefined;
}

/** One review can carry the command many times. The first delivery takes in all of its comments. */
async function isCovered(
  { store, trigger, deliveryId }: Dispatch<CommandTrigger>,
  pull: PullRequest,
): Promise<boolean> {
  const run = await latestRunFor(store.db, trigger.repository.id, pull.number);
  if (!run) return false;

  // A message that its run never read comes back as a delivery whose id begins with its own.
  const messages = await listMessages(store.db, run.id);
  const others = messages.filter((it) => !it.deliveryId || !deliveryId.startsWith(it.deliveryId));

  return [requestOf(run), ...others].some(({ covered }) => covered?.includes(trigger.comment.id));
}

async function gatherFeedback(
  { client, store, trigger }: Dispatch<CommandTrigger>,
  { number }: PullRequest,
  text: string,
): Promise<CollectedFeedback> {
  const threads = await listThreads(client, number);
  const reviews = await listReviews(client, number);
  const remarks = [...threads.flatMap(({ comments }) => comments), ...reviews];
  const stored = await feedbackOnPull(store.db, trigger.repository.id, number);

  return collectFeedback({
    request: { ...trigger, text },
    threads,
    reviews,
    writers: await findWriters(client, remarks),
    answered: new Set(stored.flatMap(({ ref, outcome }) => (outcome === "addressed" && ref) || [])),
  });
}

/** The text reaches the agent at its next step, with the threads and reviews that are new to it. */
async function steer(
  dispatch: Dispatch,
  run: Run,
  feedback: CollectedFeedback,
  text: string,
): Promise<boolean> {
  const request = requestOf(run);
  const messages = await listMessages(dispatch.store.db, run.id);
  const known = [...request.task.feedback, ...messages.flatMap((it) => it.feedback ?? [])];

  // A thread that has grown since is a new item, so that no reviewer's word is lost.
  const fresh = feedback.items.filter((item) =>
    item.ref ? !known.some((it) => it.text === item.text) : run.kind === "revise",
  );

  // Only a revise run can answer threads.
  const deferred = run.kind !== "revise" && fresh.length > 0;
  if (deferred) await makeWay(dispatch, run);

  return sendToRun(dispatch, run.id, {
    kind: "instruction",
    text: (fresh.length === 0 && text) || ADDRESS_FEEDBACK,
    feedback: numberItems(fresh, known.length),
    covered: feedback.covered,
    deferred,
  });
}

/** A run that waits is stopped: what it showed must not be approved now, nor hold the revision up. */
async function makeWay(dispatch: Dispatch, run: Run): Promise<void> {
  const { store, trigger } = dispatch;
  if (!(await stateOf(store.db, run.id))?.waiting) return reply(dispatch, AFTER_THIS_RUN);

  await reply(dispatch, INSTEAD_OF_WAITING);
  await store.transaction(async (tx) => {
    await requestStop(tx, run.id, `Stopped, because ${trigger.sender} asked for a revision.`);
    if (await wakeRun(tx, run.id)) await enqueueRun(store, tx, run);
  });
}
