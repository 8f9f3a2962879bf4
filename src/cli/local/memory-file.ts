import { readTextFile } from "../../config/read-text.js";
import type { Memory } from "../../domain/memory-port.js";
import type { Outcome } from "../../domain/outcome.js";
import { listedMemory } from "../../memory/listed.js";
import { lessonsAsMarkdown, parseLessons } from "../../memory/markdown.js";
import { appliedLessons, describeLesson } from "../../memory/recall.js";
import { stripAnsi } from "../../text/truncate.js";
import { paragraphs, titledList } from "../../text/words.js";

export function readLessonFile(name: string): { name: string; text: string } {
  return { name, text: readTextFile(name) };
}

/** For `forge run --memory`. The file is never written. */
export function memoryFromFile(name: string, redact: (text: string) => string): Memory {
  return listedMemory(parseLessons(readLessonFile(name), redact));
}

/** For the end of the terminal's report. Proposals are in the form that the file takes. */
export function lessonsReport({ lessons, work }: Outcome): string {
  if (!lessons) return "";

  const applied = appliedLessons(lessons, work?.changes.map(({ path }) => path) ?? []);
  const title = "Proposed lessons: add those that you agree with to the file";

  return stripAnsi(
    paragraphs(
      titledList("Lessons that applied:", applied.map(describeLesson)),
      lessons.proposed.length > 0 && lessonsAsMarkdown(title, lessons.proposed).trimEnd(),
    ),
  );
}
