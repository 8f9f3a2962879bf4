import { FLOWS } from "../../../domain/flow.js";
import { listComments } from "../../../github/comments.js";
import type { PullRequest } from "../../../github/pulls.js";
import { findWriters } from "../../../github/repository.js";
import { listReviews, listThreads } from "../../../github/reviews.js";
import type { Db } from "../../../store/database/db.js";
import { feedbackOnPull } from "../../../store/queries/feedback.js";
import { listMessages } from "../../../store/queries/inbox.js";
import { findPullRequest } from "../../../store/queries/pull-requests.js";
import {
  latestRunFor,
  liveRunOnBranch,
  type Run,
  requestStop,
  runsOnBranch,
  wakeRun,
} from "../../../store/queries/runs.js";
import { count, paragraphs } from "../../../text/words.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import { queueRun, sendToRun } from "../../dispatch/queue-run.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { peoplesText } from "../../report/pull-body.js";
import { enqueueRun } from "../../shared/enqueue.js";
import { stateOf } from "../../shared/history.js";
import { requestOf } from "../../shared/request.js";
import { background } from "../shared/background.js";
import { mayPush } from "../shared/may-push.js";
import { type CollectedFeedback, collectFeedback, numberItems } from "./feedback.js";
import { reviseTask } from "./task.js";

const FINISH_DRAFT = "Finish the work that this draft began.";
const AFTER_THIS_RUN = "Another run is live on this branch. The revision starts when it has ended.";
const INSTEAD_OF_WAITING =
  "The run that was waiting here ends, and its request is void. The revision starts next.";

/** Starts a run on the pull request's feedback, or hands the feedback to the run that is live. */
export async function askForRevision(
  dispatch: Dispatch<CommandTrigger>,
  pull: PullRequest,
  text: string,
): Promise<void> {
  const { store, client, trigger } = dispatch;

  if (!(await mayPush(dispatch, pull))) return;
  if (await isCovered(dispatch, pull)) return;

  const live = await liveRunOnBranch(store.db, trigger.repository.id, pull.head);
  const own = await findPullRequest(store.db, trigger.repository.id, pull.number);
  const unasked = "text" in trigger.command && trigger.command.impliedBy === "review";
  const words = text || (!unasked && !live && (await leftUndone(dispatch, pull))) || "";
  const finishing = !words && !unasked && !live && pull.draft && own?.openedAsDraft;

  const feedback = await gatherFeedback(dispatch, pull, finishing ? FINISH_DRAFT : words);
  const command = feedback.items.find(({ source }) => source === "command");
  if (finishing && command) command.finishesDraft = true;
  if (unasked && feedback.items.length === 0) return;

  if (feedback.postponed > 0)
    await reply(dispatch, tooMuch(feedback), `${dispatch.deliveryId}:rest`);
  if (live && (await steer(dispatch, live, feedback, text))) return;

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const task = reviseTask({
    pull: { ...pull, body: peoplesText(pull.body) },
    feedback,
    ...(await background(dispatch, pull)),
  });

  await queueRun(dispatch, {
    kind: "revise",
    branch: pull.head,
    subject: pull.number,
    base: pull.base,
    config: loaded.config,
    covered: feedback.covered,
    task,
  });
}

/** What was said after the last round's commands, if that round came to nothing. */
async function leftUndone({ store, trigger }: Dispatch, pull: PullRequest): Promise<string> {
  const runs = await runsOnBranch(store.db, trigger.repository.id, pull.head);
  const last = runs.find((it) => it.subject === pull.number && FLOWS[it.kind].answersReviewers);
  if (!last || last.result === "published" || last.result === "unchanged") return "";

  const { feedback } = (await stateOf(store.db, last.id))?.task ?? requestOf(last).task;
  const commands = feedback.filter((it) => it.source === "command" && !it.finishesDraft);
  return paragraphs(...commands.map(({ words }) => words));
}

function tooMuch({ items, postponed }: CollectedFeedback): string {
  return (
    `That is more feedback than one round can hold. Forge takes ${count(items.length, "item")} now, ` +
    `and leaves ${postponed}. When this round has ended, comment \`/forge revise\` for the next ones.`
  );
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
  { number, head }: PullRequest,
  text: string,
): Promise<CollectedFeedback> {
  const threads = await listThreads(client, number);
  const reviews = await listReviews(client, number);
  const comments = await listComments(client, number);
  const remarks = [...threads.flatMap((thread) => thread.comments), ...reviews, ...comments];
  const stored = await feedbackOnPull(store.db, trigger.repository.id, number);
  const replies = await repliesToWaits(store.db, trigger.repository.id, head);

  return collectFeedback({
    request: { ...trigger, text },
    threads,
    reviews,
    comments,
    writers: await findWriters(client, [...remarks, { author: trigger.sender, bot: false }]),
    answered: new Set(stored.flatMap(({ ref, outcome }) => (outcome === "addressed" && ref) || [])),
    heard: new Set([...stored.flatMap(({ ref }) => ref ?? []), ...replies]),
    slug: client.app.slug,
  });
}

/** The comments that answered a run's question, and so ask for nothing more. */
async function repliesToWaits(db: Db, repositoryId: string, branch: string): Promise<string[]> {
  const ids: string[] = [];

  for (const run of await runsOnBranch(db, repositoryId, branch)) {
    const answers = (await listMessages(db, run.id)).filter(({ kind }) => kind === "answer");
    ids.push(...answers.flatMap(({ covered }) => covered ?? []));
  }
  return ids;
}

/** The text reaches the agent at its next step, with the threads and reviews that are new to it. */
async function steer(
  dispatch: Dispatch,
  run: Run,
  feedback: CollectedFeedback,
  text: string,
): Promise<boolean> {
  const { answersReviewers } = FLOWS[run.kind];
  const request = requestOf(run);
  const messages = await listMessages(dispatch.store.db, run.id);
  const known = [...request.task.feedback, ...messages.flatMap((it) => it.feedback ?? [])];

  // A thread that has grown since is a new item, so that no reviewer's word is lost.
  const fresh = feedback.items.filter((item) =>
    item.ref ? !known.some((it) => it.text === item.text) : answersReviewers || !text,
  );

  // A bare command just after a review: the run that the review began has it all.
  const isUnderWay = answersReviewers && run.state !== "waiting" && !run.stopReason;
  if (isUnderWay && fresh.length === 0 && !text) return true;

  const deferred = !answersReviewers && fresh.length > 0;
  if (deferred) await makeWay(dispatch, run);

  return sendToRun(dispatch, run.id, {
    kind: "instruction",
    // With feedback, the words are among its items.
    text: fresh.length === 0 ? text : "",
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
