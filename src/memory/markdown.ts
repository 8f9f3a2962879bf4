// Lessons as a Markdown list that a person can edit. It is read line by line, so that a sentence
// comes back exactly as it was written.

import { UserError } from "../domain/errors.js";
import { type LessonDraft, lessonKindSchema } from "../domain/lesson.js";
import { codeSpan, lines, paragraphs } from "../text/words.js";
import { draftLesson } from "./draft.js";
import { type Entry, entriesOf, FIELDS } from "./markdown-entries.js";
import { checkPattern } from "./rules.js";

export type WrittenLesson = LessonDraft & { id?: string };

export function lessonsAsMarkdown(title: string, lessons: readonly WrittenLesson[]): string {
  return `${paragraphs(`## ${title}`, lines(...lessons.map(entryOf)))}\n`;
}

function entryOf({ id, text, kind, paths, author, date, url, forbid }: WrittenLesson): string {
  return lines(
    `- ${text.replaceAll("<!--", "\\<!--")}`,
    id && `  - Id: ${id}`,
    `  - Kind: ${kind}`,
    paths.length > 0 && `  - Paths: ${paths.map(codeSpan).join(", ")}`,
    `  - From: ${author}`,
    `  - Date: ${date}`,
    url && `  - Source: ${url}`,
    forbid && `  - Forbid: ${codeSpan(forbid.pattern)}`,
    forbid && `  - Before: ${codeSpan(forbid.objected)}`,
    ...(forbid?.replacement ?? []).map((row) => `  - After: ${codeSpan(row)}`),
  );
}

function fromCode(value: string): string {
  const ticks = /^`*/.exec(value)?.[0] ?? "";
  if (!ticks || !value.endsWith(ticks)) return value;

  const inner = value.slice(ticks.length, -ticks.length);
  return inner.startsWith(" ") && inner.endsWith(" ") ? inner.slice(1, -1) : inner;
}

/** Each top-level list item is a lesson. Throws a `UserError` that names the first faulty one. */
export function parseLessons(
  file: { name: string; text: string },
  redact: (text: string) => string,
): WrittenLesson[] {
  const entries = entriesOf(file);

  return entries.map((entry) => {
    const lesson = lessonOf(entry, redact);
    if (typeof lesson !== "string") return lesson;

    throw new UserError(`${file.name}, line ${entry.line}: ${lesson}`);
  });
}

/** The lesson, or what is wrong with it. */
function lessonOf(
  { text, fields }: Entry,
  redact: (text: string) => string,
): WrittenLesson | string {
  const all = (name: string): string[] =>
    fields.filter(([given]) => given === name).map(([, value]) => value);
  const one = (name: string): string | undefined => all(name)[0] || undefined;

  const unknown = fields.find(([name]) => !FIELDS.includes(name));
  if (unknown) return `"${unknown[0]}" is none of these: ${FIELDS.join(", ")}.`;
  if (fields.some(([, value]) => redact(value) !== value)) return "Remove the secret.";

  const kind = one("kind")?.toLowerCase();
  if (kind && !lessonKindSchema.safeParse(kind).success) {
    return `Kind must be one of these: ${lessonKindSchema.options.join(", ")}.`;
  }

  const [url, date] = [one("source"), one("date")];
  if (url && !/^https?:\/\/[^\s()<>]+$/.test(url)) return "Source must be an http(s) address.";
  if (date && !/^\d{4}-\d\d-\d\d$/.test(date)) return "Write the date as YYYY-MM-DD.";

  // Without a space after it, a comma belongs to a glob such as *.{js,ts}.
  const paths = all("paths").flatMap((list) =>
    list.split(/, |(?<=`),(?=`)/).map((it) => fromCode(it.trim())),
  );
  const author = one("from") ?? "the operator";
  const drafted = draftLesson(
    { text: text.replaceAll("\\<!--", "<!--"), kind, paths, author, url, date },
    redact,
  );
  if (!drafted.ok) return drafted.message;

  const lesson = { ...drafted.draft, id: one("id") };
  const pattern = one("forbid");
  if (!pattern) return one("before") || one("after") ? "Before and After need a Forbid." : lesson;

  const [objected, replacement] = [all("before").map(fromCode), all("after").map(fromCode)];
  const checked = checkPattern(fromCode(pattern), [], [{ path: "", objected, replacement }]);
  return checked.ok
    ? { ...lesson, forbid: checked.forbid }
    : `${checked.message} It must match Before, and no After.`;
}
