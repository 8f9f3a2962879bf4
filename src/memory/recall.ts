import { coverageOf } from "../changes/lesson-rules.js";
import {
  distinctLessons,
  type Lesson,
  type LessonRecord,
  rootOf,
  splitWords,
} from "../core/lesson.js";
import type { Memory } from "../core/memory-port.js";
import type { Task } from "../core/task.js";

/** 1,500 tokens at four characters each, less a heading. */
const ROOM = 5800;
const READ_OF_TASK = 8000;
const MOST_LIKELY_PATHS = 30;

/** Added to a text score of at most 1, for a lesson that is about one of the paths. */
const PATH_BONUS = 0.5;

export interface Topic {
  words: readonly string[];
  paths: readonly string[];
}

/** What a task is about. `files` are the repository's. */
export function topicOf(task: Task, files: readonly string[]): Topic {
  const { goal, feedback, criteria, context } = task;
  const text = [goal, ...[...feedback, ...criteria, ...context].map((part) => part.text)]
    .join("\n")
    .slice(0, READ_OF_TASK);

  const named = new Set(text.match(/[\w@./-]+/g)?.map(fileNameIn));
  const mentioned = files.filter((path) => path.includes(".") && named.has(fileNameIn(path)));
  const paths = [
    ...feedback.flatMap(({ path }) => path ?? []),
    ...mentioned.filter((path) => text.includes(path)),
    ...mentioned,
  ];

  // The title says most, so its words count twice.
  const words = splitWords(`${goal}\n${text}`);
  return { words, paths: [...new Set(paths)].slice(0, MOST_LIKELY_PATHS) };
}

function fileNameIn(word: string): string {
  const name = word.slice(word.lastIndexOf("/") + 1);
  return name.endsWith(".") ? name.slice(0, -1) : name;
}

/** Lessons that share words with the topic or cover its paths, the most telling first. */
export async function rankLessons(memory: Memory, { words, paths }: Topic): Promise<Lesson[]> {
  const found = await memory.search(words);
  const covering = (await memory.near(paths)).filter((lesson) => appliesTo(lesson, paths));

  const best = found[0]?.score || 1;
  const scores = new Map(found.map(({ lesson, score }) => [lesson.id, score / best]));
  for (const lesson of covering) {
    scores.set(lesson.id, (scores.get(lesson.id) ?? 0) + PATH_BONUS * narrowness(lesson));
  }

  const scoreOf = ({ id }: Lesson): number => scores.get(id) ?? 0;
  return distinctLessons([...found.map(({ lesson }) => lesson), ...covering]).sort(
    (a, b) => scoreOf(b) - scoreOf(a),
  );
}

/** 0 for the whole repository, and 1 from two folders deep. */
function narrowness({ paths }: Lesson): number {
  const depths = paths.map((path) => rootOf(path).split("/").filter(Boolean).length);
  return Math.min(Math.max(0, ...depths), 2) / 2;
}

export function appliesTo(lesson: Lesson, paths: readonly string[]): boolean {
  return lesson.paths.length === 0 || paths.some(coverageOf(lesson));
}

/** The first lessons, as many as fit in the token budget. */
export function withinBudget(lessons: readonly Lesson[]): Lesson[] {
  let left = ROOM;

  return lessons.filter((lesson) => {
    left -= `- ${describeLesson(lesson)}\n`.length;
    return left >= 0;
  });
}

/** For the model. */
export function describeLesson({ id, paths, text, forbid }: Lesson): string {
  const scope = paths.length > 0 ? ` (${paths.join(", ")})` : "";
  return `${id}${scope}: ${text}${forbid ? ` Added lines must not match /${forbid.pattern}/.` : ""}`;
}

/** Those of a run's lessons that bore on the files it changed. */
export function appliedLessons(record: LessonRecord, changed: readonly string[]): Lesson[] {
  const relevant = record.recalled.filter((it) => changed.length > 0 && appliesTo(it, changed));
  return distinctLessons([...record.waived, ...record.caught, ...relevant]);
}
