import type { InspectedChange } from "../../../domain/change.js";
import type { Finding } from "../../../domain/evidence.js";
import type { Lesson } from "../../../domain/lesson.js";
import { findViolations } from "../../../memory/rules.js";

/** Of one lesson in one file. More would only bury the other findings. */
const MOST_LINES = 20;

/** One for each added line that matches a lesson's pattern. */
export function brokenLessons(
  changes: readonly InspectedChange[],
  lessons: readonly Lesson[],
): Finding[] {
  return findViolations(changes, lessons).flatMap(({ lesson, path, lines }) => {
    const { id, author, text, url } = lesson;
    const source = url ? ` It was taught in ${url}` : "";
    const message = `This line breaks lesson ${id} from ${author}: "${text}"${source}`;

    return lines
      .slice(0, MOST_LINES)
      .map((line) => ({ kind: "lesson", path, line, message, expected: false }));
  });
}
