import { splitWords } from "../../core/lesson.js";
import type { Repository } from "../../core/repository.js";
import { commentOnce } from "../../github/comments.js";
import { unless } from "../../github/transport.js";
import { learningRequest, type Occasion, readVerdict, type Verdict } from "../../memory/learn.js";
import { rankLessons } from "../../memory/rank.js";
import { learntNews, learntNotice, repeatedNews } from "../../report/lessons.js";
import type { Db } from "../../store/db.js";
import {
  countBadAnswer,
  feedbackToLearnFrom,
  feedbackWithNews,
  markJudged,
  type StoredFeedback,
  setNews,
  wasJudgedBefore,
} from "../../store/feedback.js";
import { addLesson, countUses, endLessons, updateLessons } from "../../store/lessons.js";
import { recordLearningCall } from "../../store/lessons-repositories.js";
import { storedMemory } from "../../store/lessons-search.js";
import { commentKey } from "../jobs.js";
import type { Services } from "../services.js";

const NEAREST = 10;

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

  for (const item of await feedbackToLearnFrom(db, repository.id)) {
    if (await wasJudgedBefore(db, item)) await markJudged(db, item);
    else reachable = await judge(services, repository, item, signal);

    if (!reachable) break;
  }

  await announce(services, repository);
  return reachable;
}

async function judge(
  { store, model, redactor, log }: Services,
  { id: repositoryId, installationId }: Repository,
  item: StoredFeedback,
  signal: AbortSignal,
): Promise<boolean> {
  const occasion = await occasionOf(store.db, item);
  const result = await model.complete({ ...learningRequest(occasion), cacheKey: "learn", signal });

  if (!result.ok) {
    const { kind, message } = result.failure;
    log.warn(`Nothing was learnt yet. ${message}`);

    // These two can be this remark's fault, and it must not keep the others waiting for ever.
    if (kind === "rejected" || kind === "overflow") await countBadAnswer(store.db, item);
    return false;
  }

  const { text, usage, costUsd: usd } = result.reply;
  const { inputTokens, outputTokens } = usage;
  const call = { repositoryId, installationId, inputTokens, outputTokens, usd };
  const verdict = readVerdict(text, occasion, (it) => redactor.redact(it));
  if (!verdict) log.warn("Nothing was learnt yet. The model's answer could not be used.");

  await store.transaction(async (tx) => {
    await recordLearningCall(tx, call);
    if (!verdict) await countBadAnswer(tx, item);
    else if (await markJudged(tx, item)) await setNews(tx, item, await apply(tx, item, verdict));
  });
  return true;
}

async function occasionOf(db: Db, item: StoredFeedback): Promise<Occasion> {
  const { repositoryId, words, author, url, path, code } = item;
  const topic = { words: splitWords(words), paths: path ? [path] : [] };
  const nearest = (await rankLessons(storedMemory(db, repositoryId), topic)).slice(0, NEAREST);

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

    if (replaces) await endLessons(tx, repositoryId, [replaces.id], `replaced by ${lesson.id}`);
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

    // A pull request that is locked or gone must not stop the repository's learning.
    await unless([403, 404, 410], commentOnce(await github.open(repository), number, key, text));
    await store.transaction(async (tx) => {
      for (const item of items) await setNews(tx, item, null);
    });
  }
}
