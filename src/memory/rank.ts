// Orders lessons by how much they bear on a topic. A text score is at most 1, and the rest adds to it.

import { distinctLessons, type Lesson, rootOf } from "../domain/lesson.js";
import type { Memory, ScoredLesson } from "../domain/memory-port.js";
import { appliesTo, type Topic } from "./recall.js";
import { coverageOf } from "./rules.js";

const PATH_BONUS = 0.5;

/** For a task whose files are still guesses. Chosen on the tuning pairs of bench/memory. */
const GUESSED = { paths: 0.7, neighbours: 0.5, everywhere: 0.3 };
/** How many of a scope's best matches speak for its other lessons. */
const NEIGHBOURS = 3;
const SCOPES_FOLLOWED = 5;

/** Lessons that share words with the topic or cover its paths, the most telling first. */
export async function rankLessons(memory: Memory, { words, paths }: Topic): Promise<Lesson[]> {
  const found = await memory.search(words);
  const bonusOf = (lesson: Lesson): number =>
    appliesTo(lesson, paths) ? PATH_BONUS * narrowness(lesson) : 0;

  return ordered(found, await covering(memory, paths), bonusOf);
}

/** Only the lessons that cover one of the topic's paths, the most telling first. */
export async function rankCovering(memory: Memory, { words, paths }: Topic): Promise<Lesson[]> {
  const found = (await memory.search(words, paths)).filter((it) => appliesTo(it.lesson, paths));

  return ordered(found, await covering(memory, paths), (it) => PATH_BONUS * narrowness(it));
}

/**
 * For a topic whose paths are guesses, the likeliest first. Lessons that match its words are one
 * more hint at where the work lies, so the others with the same paths rise with them.
 */
export async function rankForTask(memory: Memory, { words, paths }: Topic): Promise<Lesson[]> {
  const found = await memory.search(words);
  const scoped = relative(found).filter(({ lesson }) => lesson.paths.length > 0);

  const hints = new Map<string, number>();
  const counted = new Map<string, number>();
  for (const { lesson, score } of scoped) {
    const scope = scopeOf(lesson);
    const count = counted.get(scope) ?? 0;
    counted.set(scope, count + 1);
    if (count < NEIGHBOURS) hints.set(scope, (hints.get(scope) ?? 0) + score / NEIGHBOURS);
  }

  const bonuses = new Map<string, number>();
  function bonusOf(lesson: Lesson): number {
    if (lesson.paths.length === 0) return GUESSED.everywhere;

    const scope = scopeOf(lesson);
    const bonus =
      bonuses.get(scope) ??
      GUESSED.paths * likelihood(lesson, paths) + GUESSED.neighbours * (hints.get(scope) ?? 0);
    bonuses.set(scope, bonus);
    return bonus;
  }

  const followed = [...hints]
    .sort(([, a], [, b]) => b - a)
    .slice(0, SCOPES_FOLLOWED)
    .flatMap(([scope]) => scope.split("\n"));
  const near = await memory.near([...paths, ...followed]);

  return ordered(
    found,
    near.filter((lesson) => bonusOf(lesson) > 0),
    bonusOf,
  );
}

async function covering(memory: Memory, paths: readonly string[]): Promise<Lesson[]> {
  return (await memory.near(paths)).filter((lesson) => appliesTo(lesson, paths));
}

function ordered(
  found: readonly ScoredLesson[],
  others: readonly Lesson[],
  bonusOf: (lesson: Lesson) => number,
): Lesson[] {
  const textScores = new Map(relative(found).map(({ lesson, score }) => [lesson.id, score]));

  return distinctLessons([...found.map(({ lesson }) => lesson), ...others])
    .map((lesson) => ({ lesson, score: (textScores.get(lesson.id) ?? 0) + bonusOf(lesson) }))
    .sort((a, b) => b.score - a.score)
    .map(({ lesson }) => lesson);
}

function relative(found: readonly ScoredLesson[]): ScoredLesson[] {
  const best = found[0]?.score || 1;
  return found.map(({ lesson, score }) => ({ lesson, score: score / best }));
}

function scopeOf({ paths }: Lesson): string {
  return paths.join("\n");
}

/** That the work is within a lesson's paths: a half for the first guess, a third for the next… */
function likelihood(lesson: Lesson, guesses: readonly string[]): number {
  const covers = coverageOf(lesson);
  const sum = guesses.reduce((all, path, place) => all + (covers(path) ? 1 / (place + 2) : 0), 0);
  return Math.min(sum, 1);
}

/** 0 for the whole repository, and 1 from two folders deep. */
function narrowness({ paths }: Lesson): number {
  const depths = paths.map((path) => rootOf(path).split("/").filter(Boolean).length);
  return Math.min(Math.max(0, ...depths), 2) / 2;
}
