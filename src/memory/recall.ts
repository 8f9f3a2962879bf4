import { distinctLessons, type Lesson, type LessonRecord, splitWords } from "../domain/lesson.js";
import type { Task } from "../domain/task.js";
import { coverageOf } from "./rules.js";

/** 1,500 tokens at four characters each, less a heading. */
const ROOM = 5800;
export const READ_FOR_WORDS = 8000;
const MOST_LIKELY_PATHS = 30;

export interface Topic {
  words: readonly string[];
  paths: readonly string[];
}

/**
 * What a task is about. `files` are the repository's. A task seldom names the file to change, so
 * `guessed` ones, the likeliest first, follow those that it names.
 */
export function topicOf(
  task: Task,
  files: readonly string[] = [],
  guessed: readonly string[] = [],
): Topic {
  const { goal, feedback, criteria, context } = task;
  const text = [goal, ...[...feedback, ...criteria, ...context].map((part) => part.text)]
    .join("\n")
    .slice(0, READ_FOR_WORDS);

  const named = new Set(text.match(/[\w@./-]+/g)?.map(fileNameIn));
  const mentioned = files.filter((path) => path.includes(".") && named.has(fileNameIn(path)));
  const paths = [
    ...feedback.flatMap(({ path }) => path ?? []),
    ...mentioned.filter((path) => text.includes(path)),
    ...mentioned,
    ...guessed,
  ];

  // The title says most, so its words count twice.
  const words = splitWords(`${goal}\n${text}`);
  return { words, paths: [...new Set(paths)].slice(0, MOST_LIKELY_PATHS) };
}

function fileNameIn(word: string): string {
  const name = word.slice(word.lastIndexOf("/") + 1);
  return name.endsWith(".") ? name.slice(0, -1) : name;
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
