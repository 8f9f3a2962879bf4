import type { Lesson } from "../../domain/lesson.js";
import type { Repository } from "../../domain/repository.js";
import type { Remark } from "../../domain/review.js";
import type { RepositoryClient } from "../../github/app.js";
import { getPull } from "../../github/pulls.js";
import { findWriters, readFileAt } from "../../github/repository.js";
import { listReviews, listThreads } from "../../github/reviews.js";
import { codeAroundThread, redactCode } from "../../memory/revised-code.js";
import type { Store } from "../../store/open.js";
import {
  feedbackOnPull,
  type NewFeedback,
  recordFeedback,
  recordPullOutcome,
} from "../../store/queries/feedback.js";
import { endLessons, listLessons, updateLessons } from "../../store/queries/lessons.js";
import { touchMemory } from "../../store/queries/lessons-repositories.js";
import { findPullRequest } from "../../store/queries/pull-requests.js";
import { latestRunFor } from "../../store/queries/runs.js";
import { decodeText } from "../../text/decode.js";
import { type Dispatch, loadConfig } from "../dispatch/context.js";
import { ownWords } from "../intake/remarks.js";
import type { Trigger } from "../intake/trigger.js";
import type { Services } from "../shared/services.js";
import { enqueueLearning } from "./jobs.js";

/** As many as one learning job judges. */
const MOST_REMARKS = 100;

interface Closed {
  number: number;
  merged: boolean;
}

/** Queues the rest, if Forge has worked on this pull request. */
export async function noteClose({
  store,
  trigger,
}: Dispatch<Trigger & { type: "closed" }>): Promise<void> {
  const { repository, number, pull, merged } = trigger;
  if (!pull) return;

  const own = await findPullRequest(store.db, repository.id, number);
  if (!own && !(await latestRunFor(store.db, repository.id, number))) return;

  await touchMemory(store.db, repository);
  await enqueueLearning(store, store.db, repository, { closed: { number, merged } });
}

export async function afterClose(
  services: Services,
  repository: Repository,
  closed: Closed,
): Promise<void> {
  const { store, github } = services;
  const outcome = closed.merged ? "merged" : "closed";
  await settleCandidates(store, repository.id, closed);
  await recordPullOutcome(store.db, repository.id, closed.number, outcome);

  const client = await github.open(repository);
  if (!(await loadConfig(client)).ok) return;

  const unanswered = await unansweredFeedback(services, client, closed.number);
  await recordFeedback(
    store.db,
    unanswered.map((item) => ({ ...item, pullOutcome: outcome })),
  );
}

function settleCandidates(store: Store, repositoryId: string, closed: Closed): Promise<void> {
  const { number, merged } = closed;

  return store.transaction(async (tx) => {
    const all = await listLessons(tx, repositoryId);
    const active = all.filter(({ state }) => state === "active");

    for (const lesson of all.filter((it) => it.state === "candidate" && it.pullNumber === number)) {
      const twin = active.find((other) => addsNothingTo(other, lesson));
      const objection =
        (!merged && `#${number} was closed unmerged`) ||
        (!lesson.listed && `#${number} was merged before it was shown`) ||
        (twin && `${twin.id} says the same`);

      if (objection) await endLessons(tx, repositoryId, [lesson.id], `discarded: ${objection}`);
      else {
        await updateLessons(tx, repositoryId, [lesson.id], { state: "active" });
        active.push(lesson);
      }
    }
  });
}

/** The learning call may have drawn a lesson from the very comment that the agent cites. */
function addsNothingTo(known: Lesson, candidate: Lesson): boolean {
  const sameSource =
    !!known.url && known.url === candidate.url && known.author !== candidate.author;
  return (sameSource || known.text === candidate.text) && (!candidate.forbid || !!known.forbid);
}

/** Writers' threads and reviews that no run has answered as they now stand. */
async function unansweredFeedback(
  { store }: Services,
  client: RepositoryClient,
  pullNumber: number,
): Promise<NewFeedback[]> {
  const { id: repositoryId } = client.repository;
  const threads = await listThreads(client, pullNumber);
  const reviews = await listReviews(client, pullNumber);
  const writers = await findWriters(client, [...threads.flatMap((it) => it.comments), ...reviews]);
  const answered = await feedbackOnPull(store.db, repositoryId, pullNumber);

  function itemOf(source: string, ref: string, remarks: Remark[]): NewFeedback | undefined {
    const said = remarks.filter((it) => !it.bot && writers.has(it.author ?? "") && ownWords([it]));
    const words = client.redact(ownWords(said));
    const [lead] = said;
    if (!lead || answered.some((it) => it.ref === ref && it.words === words)) return undefined;

    return {
      runId: `closed:${repositoryId}#${pullNumber}`,
      itemId: ref,
      repositoryId,
      pullNumber,
      source,
      ref,
      author: lead.author ?? "",
      text: words,
      url: lead.url,
      outcome: "unanswered",
      reply: "",
      words,
    };
  }

  const items = reviews.flatMap((review) => itemOf("review", review.id, [review]) ?? []);
  const { headSha } = await getPull(client, pullNumber);
  const files = new Map<string, Buffer | undefined>();

  for (const thread of threads) {
    const item = itemOf("thread", thread.id, thread.comments);
    if (!item || items.length >= MOST_REMARKS) continue;

    if (!files.has(thread.path))
      files.set(thread.path, await readFileAt(client, thread.path, headSha));
    const file = files.get(thread.path);
    const revised = file?.length ? codeAroundThread(thread, decodeText(file)) : [];
    items.push({ ...item, path: thread.path, code: redactCode(revised, client.redact) });
  }
  return items;
}
