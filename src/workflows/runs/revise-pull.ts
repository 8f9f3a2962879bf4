import type { FeedbackAnswer, Outcome } from "../../core/outcome.js";
import type { FeedbackItem } from "../../core/task.js";
import { count, paragraphs, shortSha } from "../../core/words.js";
import { listThreads, replyOnce, resolveThread } from "../../github/reviews.js";
import { ADDRESSED } from "../../intake/feedback.js";
import { feedbackReply, quotedReply } from "../../report/notices.js";
import { finishedStatus } from "../../report/status.js";
import { recordFeedback } from "../../store/feedback.js";
import { type Attempt, type Started, startOrResume } from "./attempt.js";
import { CannotContinue } from "./cannot-continue.js";
import type { Conclusion } from "./endings.js";
import { beginOnPull, workOnPull } from "./pull-branch.js";
import { refreshPull } from "./refresh-pull.js";

interface Answered {
  item: FeedbackItem;
  answer: FeedbackAnswer;
  commit: string | undefined;
}

/** From `/forge revise` to new commits and answered reviewers. */
export async function revisePull(attempt: Attempt): Promise<Conclusion> {
  const started = await startOrResume(attempt, async () => {
    const begun = await beginOnPull(attempt);
    if (begun.task.feedback.length > 0 || begun.start.merge) return begun;

    throw new CannotContinue(
      "There is nothing to revise: no open thread or request for changes from a maintainer, " +
        "no conflict, and no text after the command.",
    );
  });

  const outcome = await workOnPull(started);
  if (typeof outcome === "string") return outcome;

  // Only now, with the push landed, is anything said to reviewers.
  const answered = pairAnswers(started, outcome);
  await storeFeedback(started, answered);
  const threadless = await replyInThreads(started, answered);

  if (outcome.work) await refreshPull(started, outcome, outcome.work);
  await report(started, outcome, threadless);
  return outcome.work ? "published" : "unchanged";
}

function pairAnswers({ recorder }: Started, { answers, work }: Outcome): Answered[] {
  return recorder.state.task.feedback.flatMap((item) => {
    const answer = answers.find(({ id }) => id === item.id);
    if (!answer) return [];

    const touching = work?.commits.findLast(({ paths }) => item.path && paths.includes(item.path));
    const commit = answer.outcome === "addressed" ? (touching?.sha ?? work?.head) : undefined;
    return { item, answer, commit };
  });
}

function storeFeedback({ store, run, redactor }: Started, answered: Answered[]): Promise<void> {
  return recordFeedback(
    store.db,
    answered.map(({ item, answer, commit }) => ({
      runId: run.id,
      itemId: item.id,
      repositoryId: run.repositoryId,
      pullNumber: run.subject,
      source: item.source,
      ref: item.ref,
      author: item.author,
      text: redactor.redact(item.text),
      url: item.url,
      path: item.path,
      outcome: answer.outcome,
      reply: redactor.redact(answer.reply),
      commitSha: commit,
    })),
  );
}

/** Returns the answers that have no thread to go in. */
async function replyInThreads(started: Started, answered: Answered[]): Promise<Answered[]> {
  const { client, run, request } = started;
  const inThreads = answered.some(({ item }) => item.source === "thread");
  const threads = inThreads ? await listThreads(client, run.subject) : [];

  for (const thread of threads) {
    // A thread that grew during the run is two items, and the later answer covers both.
    const last = answered.findLast(({ item }) => item.ref === thread.id);
    if (!last) continue;

    const addressed = last.answer.outcome === "addressed";
    const key = `reply:${run.id}${addressed ? ADDRESSED : ""}`;
    await replyOnce(client, run.subject, thread, key, feedbackReply(last.answer, last.commit));

    if (addressed && request.config.resolve_threads && !thread.resolved) {
      await resolveThread(client, thread);
    }
  }

  return answered.filter(({ item }) => !threads.some(({ id }) => id === item.ref));
}

async function report(
  { voice, run }: Started,
  outcome: Outcome,
  threadless: Answered[],
): Promise<void> {
  const { work } = outcome;
  const news = work
    ? `Pushed ${count(work.commits.length, "commit")}, up to ${shortSha(work.head)}.`
    : "No change was needed.";
  await voice.show(finishedStatus(`**Done.** ${news}`, outcome));

  // Replies in threads notify by themselves.
  if (threadless.length === 0 && outcome.answers.length > 0) return;

  const replies = threadless.map(({ item, answer, commit }) =>
    quotedReply(item, feedbackReply(answer, commit)),
  );
  await voice.notify("end", paragraphs(`@${run.requester} ${news}`, ...replies));
}
