import { RE2JS } from "re2js";
import type { InspectedChange } from "../domain/change.js";
import { messageOf } from "../domain/errors.js";
import type { Forbid, Lesson, LessonDraft, RevisedCode } from "../domain/lesson.js";
import { coveredBy } from "../domain/paths.js";
import type { Concern } from "../domain/plan.js";
import { listSome } from "../text/words.js";

const LONGEST_PATTERN = 200;
const KEPT_REPLACEMENT = 3;

/** When code was only deleted, nothing else shows that a pattern such as `.` is too wide. */
const HARMLESS_LINES = ["", "  ", "}", "x", "    return value;"];

export type CheckedPattern = { ok: true; forbid: Forbid } | { ok: false; message: string };

export interface Violation {
  lesson: Lesson;
  path: string;
  lines: number[];
}

export function coverageOf({ paths }: Pick<LessonDraft, "paths">): (path: string) => boolean {
  const tests = paths.map(coveredBy);
  return (path) => tests.length === 0 || tests.some((covers) => covers(path));
}

/** Accepts a pattern only if it tells the code that a reviewer objected to from its replacement. */
export function checkPattern(
  pattern: string,
  paths: string[],
  revised: readonly RevisedCode[],
): CheckedPattern {
  const refuse = (why: string): CheckedPattern => ({ ok: false, message: `The pattern ${why}.` });
  if (pattern.length > LONGEST_PATTERN) return refuse(`is over ${LONGEST_PATTERN} characters`);
  if (/[\r\n]/.test(pattern)) return refuse("spans lines, and is matched against one at a time");

  let matches: (line: string) => boolean;
  try {
    matches = matcherOf(pattern);
  } catch (error) {
    return refuse(`is not RE2 syntax (${messageOf(error)})`);
  }
  if (HARMLESS_LINES.some(matches)) return refuse("matches ordinary code");

  const covers = coverageOf({ paths });
  const files = revised.filter(({ path }) => covers(path));
  const file = files.find(({ objected }) => objected.some(matches));
  const objected = file?.objected.find(matches);
  if (!file || objected === undefined) {
    return refuse("matches no line that the reviewer objected to and that is now gone");
  }
  if (files.some(({ replacement }) => replacement.some(matches))) {
    return refuse("also matches the code that replaced it");
  }

  const replacement = file.replacement.filter((line) => line.trim()).slice(0, KEPT_REPLACEMENT);
  return { ok: true, forbid: { pattern, objected, replacement } };
}

export function findViolations(
  changes: readonly InspectedChange[],
  lessons: readonly Lesson[],
): Violation[] {
  return lessons.flatMap((lesson) => {
    const covers = coverageOf(lesson);
    const covered = changes.filter(({ path }) => covers(path));
    if (!lesson.forbid || covered.length === 0) return [];

    const matches = matcherOf(lesson.forbid.pattern);
    return covered.flatMap(({ path, added }) => {
      const lines = added.filter(({ text }) => matches(text)).map(({ line }) => line);
      return lines.length > 0 ? [{ lesson, path, lines }] : [];
    });
  });
}

export function blockerOf({ lesson, path, lines }: Violation): Concern {
  const { id, text, author, url, forbid } = lesson;
  const where = `${path}, ${lines.length > 1 ? "lines" : "line"} ${listSome(lines.map(String), 5)}`;

  return {
    kind: "lesson",
    path,
    message:
      `${where}, breaks lesson ${id} from ${author}${url ? ` (${url})` : ""}: "${text}" ` +
      `Added lines must not match /${forbid?.pattern}/. Correct it. Only a person can waive this: ` +
      `by approving exactly this diff (request_human_review, stage diff), or with /forge forget ${id}.`,
  };
}

/** RE2 runs in linear time. Indentation and line endings are no part of what a line says. */
function matcherOf(pattern: string): (line: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  return (line) => compiled.matcher(line.trim()).find();
}
