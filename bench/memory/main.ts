// How often the lesson that a task needs is recalled, and how fast.
//   npx tsx bench/memory/main.ts [--tuning]
// It uses PGlite, or with FORGE_BENCH_DATABASE_URL an empty PostgreSQL database.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import type { Lesson } from "../../src/core/lesson.js";
import type { Memory } from "../../src/core/memory-port.js";
import { localTask } from "../../src/intake/issue.js";
import { appliesTo, rankLessons, topicOf, withinBudget } from "../../src/memory/recall.js";
import { addLesson } from "../../src/store/lessons.js";
import { touchMemory } from "../../src/store/lessons-repositories.js";
import { storedMemory } from "../../src/store/lessons-search.js";
import { openStore, type Store } from "../../src/store/open.js";
import { asDraft, distractors } from "./distractors.js";
import { HELD_OUT, type Pair, TUNING } from "./pairs.js";

const SIZES = [1000, 10_000];
const tuning = process.argv.includes("--tuning");
const databaseUrl = process.env.FORGE_BENCH_DATABASE_URL;

const ALL_PAIRS = [...TUNING, ...HELD_OUT];
const FILES = ALL_PAIRS.map(({ edit }) => edit);

async function fill(store: Store, size: number): Promise<Memory> {
  const id = randomUUID();
  await touchMemory(store.db, { id, name: `bench/${id}`, installationId: "1" });

  // The wanted lessons are the oldest, so they lose every tie.
  const wanted = ALL_PAIRS.map(({ lesson, path }) => asDraft(lesson, path));
  for (const draft of [...wanted, ...distractors(size - wanted.length)]) {
    await addLesson(store.db, id, draft);
  }
  return storedMemory(store.db, id);
}

async function attempt(memory: Memory, pair: Pair) {
  const task = localTask(`${pair.title}\n\n${pair.body}`);
  const isWanted = ({ text }: Lesson): boolean => text === pair.lesson;

  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  const topic = topicOf(task, FILES);
  const opening = withinBudget(await rankLessons(memory, topic));
  const [ms, cpu] = [performance.now() - began, process.cpuUsage(cpuBefore)];

  const ranked = await rankLessons(memory, { words: topic.words, paths: [pair.edit] });
  const planned = withinBudget(
    ranked.filter((it) => appliesTo(it, [pair.edit]) && !opening.some(({ id }) => id === it.id)),
  );

  const place = opening.findIndex(isWanted);
  const afterPlan = place >= 0 || planned.some(isWanted);
  return { pair, place, afterPlan, ms, cpuMs: (cpu.user + cpu.system) / 1000 };
}

function percentile(values: number[], share: number): string {
  const sorted = values.toSorted((a, b) => a - b);
  return `${sorted[Math.ceil(sorted.length * share) - 1]?.toFixed(1)} ms`;
}

async function measure(store: Store, size: number): Promise<void> {
  const memory = await fill(store, size);
  for (const pair of TUNING.slice(0, 5)) await attempt(memory, pair);

  const results: Awaited<ReturnType<typeof attempt>>[] = [];
  for (const pair of tuning ? TUNING : HELD_OUT) results.push(await attempt(memory, pair));

  const share = (test: (result: (typeof results)[number]) => boolean): string =>
    `${results.filter(test).length} of ${results.length}`;
  const times = results.map(({ ms }) => ms);
  const cpuTimes = results.map(({ cpuMs }) => cpuMs);

  console.log(`\n${size} lessons`);
  console.log(`  in the first message:  ${share(({ place }) => place >= 0)}`);
  console.log(`  among its first ten:   ${share(({ place }) => place >= 0 && place < 10)}`);
  console.log(`  there or after a plan: ${share(({ afterPlan }) => afterPlan)}`);
  console.log(`  time: median ${percentile(times, 0.5)}, 95% ${percentile(times, 0.95)}`);
  console.log(`  this process's CPU: median ${percentile(cpuTimes, 0.5)}`);
  for (const { pair } of results.filter(({ place }) => place < 0)) {
    console.log(`  missed: ${pair.title}`);
  }
}

const dataDir = mkdtempSync(join(tmpdir(), "forge-bench-"));
const store = await openStore({ dataDir, databaseUrl, log: pino({ level: "silent" }) });

try {
  console.log(
    `${tuning ? "Tuning" : "Held-out"} pairs on ${databaseUrl ? "PostgreSQL" : "PGlite"}; ` +
      `${cpus().length} × ${cpus()[0]?.model}; load ${loadavg()[0]?.toFixed(1)}`,
  );
  for (const size of tuning ? SIZES.slice(0, 1) : SIZES) await measure(store, size);
} finally {
  await store.close();
  rmSync(dataDir, { recursive: true });
}
