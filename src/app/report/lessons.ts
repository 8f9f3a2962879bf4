// What Forge says about its memory.
import type { Lesson, LessonDraft, LessonRecord } from "../../domain/lesson.js";
import { clip } from "../../text/truncate.js";
import { bullets, count, paragraphs } from "../../text/words.js";
import { code } from "./inert.js";
import { folded, line } from "./sections.js";

const LIST_ROOM = 8000;
const MEMORY_ROOM = 50_000;

const FORGET_HINT = "To take one back, comment `/forge forget` with its id.";

export interface LessonCounts {
  recalled: number;
  caught: number;
  repeated: number;
}

export function lessonLine(lesson: LessonDraft & { id?: string }): string {
  const { id, text, paths, forbid, author, url, date } = lesson;
  const source = `${line(author, 60)}, ${date}`;

  return [
    id && `**${id}**`,
    line(text, 600),
    paths.length > 0 && `Paths: ${paths.map((path) => code(clip(path, 80))).join(", ")}.`,
    forbid && `Forge may not add a line that matches ${code(forbid.pattern)}.`,
    url ? `([${source}](${url}))` : `(${source})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function listWithin(room: number, items: readonly string[]): string {
  let left = room;
  const shown = items.filter((item) => {
    left -= item.length + 3;
    return left >= 0;
  });

  const rest = items.length - shown.length;
  return bullets(rest > 0 ? [...shown, `And ${rest} more.`] : shown);
}

export function appliedList(
  applied: readonly Lesson[],
  { caught, waived }: Pick<LessonRecord, "caught" | "waived">,
): string {
  const remark = ({ id }: Lesson): string => {
    if (waived.some((it) => it.id === id)) return " **A maintainer waived it for this change.**";
    return caught.some((it) => it.id === id) ? " **It blocked a commit that broke it.**" : "";
  };

  const items = applied.map((lesson) => lessonLine(lesson) + remark(lesson));
  if (items.length === 0) return "";

  // Only a rule that was set aside needs the reviewer's eye.
  const [title, rows] = ["Lessons that applied", listWithin(LIST_ROOM, items)];
  return waived.length > 0 ? paragraphs(`${title}:`, rows) : folded(title, rows);
}

/** Never shortened: a merge accepts each of these, so each must have been shown. */
export function candidatesNotice(candidates: readonly Lesson[]): string {
  if (candidates.length === 0) return "";

  return paragraphs(
    "The agent proposes to remember this. It has no effect unless this pull request is merged.",
    bullets(candidates.map(lessonLine)),
    FORGET_HINT,
  );
}

export function learntNews(lesson: Lesson, replaced: Lesson | undefined): string {
  return lessonLine(lesson) + (replaced ? ` It replaces ${replaced.id}.` : "");
}

export function repeatedNews(lesson: Lesson): string {
  return `Already known, and counted as said again: ${lessonLine(lesson)}`;
}

export function learntNotice(news: readonly string[]): string {
  return paragraphs("Forge learnt from this review:", listWithin(MEMORY_ROOM, news), FORGET_HINT);
}

export function countWords({ recalled, caught, repeated }: LessonCounts): string {
  return `Recalled ${recalled}, caught ${caught}, repeated by a reviewer ${repeated}.`;
}

export function memoryReply(
  lessons: readonly (Lesson & { counts: LessonCounts; waitsFor?: number })[],
): string {
  if (lessons.length === 0) {
    return "Forge has no lessons for this repository. `/forge remember` with a sentence adds one.";
  }

  const items = lessons.toReversed().map((lesson) => {
    const { waitsFor, counts } = lesson;
    const standing = waitsFor ? `A candidate until #${waitsFor} is merged.` : countWords(counts);
    return `${lessonLine(lesson)} ${standing}`;
  });

  return paragraphs(
    `Forge has ${count(lessons.length, "lesson")} for this repository, newest first:`,
    listWithin(MEMORY_ROOM, items),
    FORGET_HINT,
  );
}
