import type { Outcome } from "../../../domain/outcome.js";
import { hasMarker } from "../../../domain/review.js";
import { listThreads, replyOnce, resolveThread } from "../../../github/reviews.js";
import { listMessages } from "../../../store/queries/inbox.js";
import type { Started } from "../../attempt/attempt.js";
import { type Answered, recordAnswers } from "../../memory/for-run.js";
import { ADDRESSED } from "./feedback.js";
import { feedbackReply } from "./report.js";

/** Stores each answer and gives it in its thread. Returns those that have no thread to go in. */
export async function answerReviewers(started: Started, outcome: Outcome): Promise<Answered[]> {
  const answered = pairAnswers(started, outcome);

  await recordAnswers(started, answered, outcome);
  return replyInThreads(started, answered);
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

async function replyInThreads(started: Started, answered: Answered[]): Promise<Answered[]> {
  const { client, run, request } = started;
  const inThreads = answered.some(({ item }) => item.source === "thread");
  const threads = inThreads ? await listThreads(client, run.subject) : [];
  const seen = await commentsSeen(started);
  const resolves = request.config.resolve_threads;

  const plainKey = `reply:${run.id}`;
  const keys = [plainKey, plainKey + ADDRESSED];

  for (const thread of threads) {
    // A thread that grew during the run is two items, and the later answer covers both.
    const last = answered.findLast(({ item }) => item.ref === thread.id);
    if (!last) continue;

    // Resolving would bury a comment that the agent never read.
    const allRead = thread.comments.every(({ own, id }) => own || seen.has(id));
    const settled = allRead && last.answer.outcome === "addressed";

    if (!thread.comments.some((comment) => keys.some((key) => hasMarker(comment, key)))) {
      const key = settled && !resolves ? plainKey + ADDRESSED : plainKey;
      await replyOnce(client, run.subject, thread, key, feedbackReply(last.answer, last.commit));
    }
    if (settled && resolves && !thread.resolved) await resolveThread(client, thread);
  }

  return answered.filter(({ item }) => !threads.some(({ id }) => id === item.ref));
}

async function commentsSeen({ store, run, request, recorder }: Started): Promise<Set<string>> {
  const sent = await listMessages(store.db, run.id);
  const read = sent.filter(({ id }) => recorder.state.messages.some((it) => it.id === id));

  return new Set([request, ...read].flatMap(({ covered }) => covered ?? []));
}
