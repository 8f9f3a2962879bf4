import { splitWords } from "../../domain/lesson.js";
import type { Repository } from "../../domain/repository.js";
import { unless } from "../../github/transport.js";
import { learningRequest, type Occasion, readVerdicts, type Verdict } from "../../memory/learn.js";
import { rankLessons } from "../../memory/rank.js";
import type { Db } from "../../store/database/db.js";
import {
  countBadAnswer,
  feedbackToLearnFrom,
  feedbackWithNews,
  markJudged,
  type StoredFeedback,
  setNews,
  wasJudgedBefore,
} from "../../store/queries/feedback.js";
import { addLesson, countUses, replaceLesson, updateLessons } from "../../store/queries/lessons.js";
import { recordLearningCall } from "../../store/queries/lessons-repositories.js";
import { storedMemory } from "../../store/queries/lessons-search.js";
import { getRun } from "../../store/queries/runs.js";
import { learntNews, learntNotice, repeatedNews } from "../report/lessons.js";
import { commentKey } from "../shared/enqueue.js";
import type { Services } from "../shared/services.js";
import { tellOfLessons } from "./tell.js";

const NEAREST = 10;
const NEAREST_IN_A_BATCH = 3;

/** The budget of one job. What is left waits for the repository's next. */
const MOST_CALLS = 5;
const LARGEST_BATCH = 20;

/** Judges each writer's remark once. False if the model is away, and some are left. */
export async function learnFromFeedback(
  services: Services,
  repository: Repository,
  signal: AbortSignal,
): Promise<boolean> {
  const { db } = services.store;
  let reachable = true;

  // First, so that a comment that was posted just before a crash is found again by its key.
  await announce(services, repository);

  const fresh: StoredFeedback[] = [];
  for (const item of await feedbackToLearnFrom(db, repository.id)) {
    if (await wasJudgedBefore(db, item)) await markJudged(db, item);
    else if (fresh.push(item) === MOST_CALLS * LARGEST_BATCH) break;
  }

  // A few remarks get a call each, and so are judged against the lessons of those before them.
  const size = Math.ceil(fresh.length / MOST_CALLS);
  while (reachable && fresh.length > 0) {
    reachable = await judge(services, repository, fresh.splice(0, size), signal);
  }

  await announce(services, repository);
  return reachable;
}

async function judge(
  { store, model, redactor, log }: Services,
  { id: repositoryId, installationId }: Repository,
  batch: StoredFeedback[],
  signal: AbortSignal,
): Promise<boolean> {
  const items: StoredFeedback[] = [];
  for (const item of batch) {
    if (await wasJudgedBefore(store.db, item)) await markJudged(store.db, item);
    else items.push(item);
  }
  if (items.length === 0) return true;

  const nearest = items.length === 1 ? NEAREST : NEAREST_IN_A_BATCH;
  const occasions = await Promise.all(items.map((item) => occasionOf(store.db, item, nearest)));
  const result = await model.complete({ ...learningRequest(occasions), cacheKey: "learn", signal });

  if (!result.ok) {
    const { kind, message } = result.failure;
    log.warn(`Nothing was learnt yet. ${message}`);

    // These two can be these remarks' fault, which must not keep the others waiting for ever.
    if (kind === "rejected" || kind === "filtered" || kind === "overflow") {
      for (const item of items) await countBadAnswer(store.db, item);
    }
    return false;
  }

  const { text, usage, costUsd: usd } = result.reply;
  const { inputTokens, outputTokens } = usage;
  const call = { repositoryId, installationId, inputTokens, outputTokens, usd };
  const verdicts = readVerdicts(text, occasions, (it) => redactor.redact(it));
  if (verdicts.includes(undefined))
    log.warn("Nothing was learnt yet. The model's answer could not be used.");

  await store.transaction(async (tx) => {
    await recordLearningCall(tx, call);

    const learnt = new Set<string>();
    for (const [at, item] of items.entries()) {
      const verdict = verdicts[at];
      if (!verdict) await countBadAnswer(tx, item);
      else if (await markJudged(tx, item)) {
        // The remarks of one call cannot be told of each other's lessons.
        const text = verdict.verdict === "new" ? verdict.draft.text : undefined;
        if (text === undefined || !learnt.has(text))
          await setNews(tx, item, await apply(tx, item, verdict));
        if (text !== undefined) learnt.add(text);
      }
    }
  });
  return true;
}

async function occasionOf(db: Db, item: StoredFeedback, count: number): Promise<Occasion> {
  const { repositoryId, words, author, url, path, code } = item;
  const topic = { words: splitWords(words), paths: path ? [path] : [] };
  const nearest = (await rankLessons(storedMemory(db, repositoryId), topic)).slice(0, count);

  return {
    words,
    author,
    url: url ?? undefined,
    path: path ?? undefined,
    code: code ?? [],
    nearest,
  };
}

/** Returns what to say about it on the pull request. */
async function apply(tx: Db, item: StoredFeedback, verdict: Verdict): Promise<string | null> {
  const { repositoryId, url } = item;
  if (verdict.verdict === "none") return null;

  if (verdict.verdict === "new") {
    const { draft, replaces } = verdict;
    const lesson = await addLesson(tx, repositoryId, draft);

    if (replaces) await replaceLesson(tx, repositoryId, replaces.id, lesson.id);
    return learntNews(lesson, replaces);
  }

  const { forbid } = verdict;
  const lesson = forbid ? { ...verdict.lesson, forbid } : verdict.lesson;
  if (forbid) await updateLessons(tx, repositoryId, [lesson.id], { forbid });

  // The thread that taught it has only grown, or been addressed since.
  if (lesson.url === url) return forbid ? learntNews(lesson, undefined) : null;

  await countUses(tx, repositoryId, url ?? `${item.runId}/${item.itemId}`, { repeated: [lesson] });
  return repeatedNews(lesson);
}

async function announce({ store, github }: Services, repository: Repository): Promise<void> {
  const untold = await feedbackWithNews(store.db, repository.id);

  for (const number of new Set(untold.map(({ pullNumber }) => pullNumber))) {
    const items = untold.filter(({ pullNumber }) => pullNumber === number);
    const key = commentKey("learnt", items.map((it) => `${it.runId}/${it.itemId}`).join());
    const text = learntNotice(items.flatMap(({ news }) => news ?? []));
    const place = { number, run: await getRun(store.db, items.at(-1)?.runId ?? "") };

    // A pull request that is locked or gone must not stop the repository's learning.
    await unless([403, 404, 410], tellOfLessons(await github.open(repository), place, key, text));
    await store.transaction(async (tx) => {
      for (const item of items) await setNews(tx, item, null);
    });
  }
}
