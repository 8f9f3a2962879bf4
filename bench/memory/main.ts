// How often the lesson that a task needs is recalled, and how fast.
//   npx tsx bench/memory/main.ts [--tuning]
import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { localTask } from "../../src/app/intake/issue.js";
import type { Lesson } from "../../src/domain/lesson.js";
import type { Memory } from "../../src/domain/memory-port.js";
import { rankCovering, rankForTask } from "../../src/memory/rank.js";
import { withinBudget } from "../../src/memory/recall.js";
import { openStore, type Store } from "../../src/store/open.js";
import { addLesson } from "../../src/store/queries/lessons.js";
import { touchMemory } from "../../src/store/queries/lessons-repositories.js";
import { storedMemory } from "../../src/store/queries/lessons-search.js";
import { ms, type Result, report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { median, percentile } from "../support/statistics.js";
import { type Corpus, forge, shop } from "./corpora.js";
import type { Pair } from "./pairs.js";

const TARGET = { lessons: 1000, share: 0.9, ms: 50 };
const WARM_UP = 5;

interface Attempt {
  first: boolean;
  /** Within one budget, from the task's words and the file to change. */
  givenFile: boolean;
  afterPlan: boolean;
  afterReview: boolean;
  firstMs: number;
  planMs: number;
}

async function fill(store: Store, { lessons }: Corpus): Promise<Memory> {
  const id = randomUUID();
  await touchMemory(store.db, { id, name: `bench/${id}`, installationId: "1" });
  await store.transaction(async (tx) => {
    for (const draft of lessons) await addLesson(tx, id, draft);
  });
  return storedMemory(store.db, id);
}

async function attempt(memory: Memory, corpus: Corpus, pair: Pair): Promise<Attempt> {
  const topic = corpus.topicOf(localTask(`${pair.title}\n\n${pair.body}`));

  const began = performance.now();
  const opening = withinBudget(await rankForTask(memory, topic));
  const opened = performance.now();
  const covering = await rankCovering(memory, { words: topic.words, paths: [pair.edit] });
  const planMs = performance.now() - opened;

  const andMore = (seen: Lesson[]): Lesson[] => [
    ...seen,
    ...withinBudget(covering.filter((lesson) => !seen.some(({ id }) => id === lesson.id))),
  ];
  const holds = (lessons: Lesson[]): boolean => lessons.some(({ text }) => text === pair.lesson);

  return {
    first: holds(opening),
    givenFile: holds(withinBudget(covering)),
    afterPlan: holds(andMore(opening)),
    afterReview: holds(andMore(andMore(opening))),
    firstMs: opened - began,
    planMs,
  };
}

async function measure(store: Store, corpus: Corpus): Promise<Result[]> {
  const memory = await fill(store, corpus);
  for (const pair of corpus.pairs.slice(0, WARM_UP)) await attempt(memory, corpus, pair);

  const attempts: Attempt[] = [];
  for (const pair of corpus.pairs) attempts.push(await attempt(memory, corpus, pair));

  const size = corpus.lessons.length;
  const name = `${corpus.name}, ${size.toLocaleString("en")} lessons`;
  const aim = (target: string, met: boolean) => size === TARGET.lessons && { target, met };

  function found(when: string, key: keyof Attempt, judged = false): Result {
    const count = attempts.filter((it) => it[key]).length;
    return {
      measure: `${name}: recalled ${when}`,
      forge: `${count} of ${attempts.length}`,
      ...(judged && aim("90%", count >= TARGET.share * attempts.length)),
    };
  }

  function time(when: string, key: "firstMs" | "planMs"): Result {
    const times = attempts.map((it) => it[key]);
    return {
      measure: `${name}: time for ${when}, median (95%)`,
      forge: `${ms(median(times))} (${ms(percentile(times, 0.95))})`,
      ...aim("50 ms", median(times) < TARGET.ms),
    };
  }

  return [
    found("in the first message", "first"),
    found("in one budget, given the file", "givenFile"),
    found("before the first edit", "afterPlan", true),
    found("by review_changes", "afterReview"),
    time("the first message", "firstMs"),
    time("the plan", "planMs"),
  ];
}

const corpora = process.argv.includes("--tuning")
  ? [await forge("tuning"), shop(1000)]
  : [await forge("held-out"), shop(1000), shop(10_000)];

const store = await openStore({
  dataDir: scratchDir(),
  log: pino({ level: "silent" }),
});

try {
  const results: Result[] = [];
  for (const corpus of corpora) results.push(...(await measure(store, corpus)));
  report(results);
} finally {
  await store.close();
}
