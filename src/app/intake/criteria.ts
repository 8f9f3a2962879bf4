import {
  endsInColon,
  isChecklistTitle,
  isCriteriaTitle,
  isExpectedTitle,
  isTerse,
  isWorkTitle,
} from "./headings.js";
import { type Entry, outlineOf } from "./outline.js";
import { visibleText } from "./visible.js";

interface Section {
  /** Undefined before the first heading. */
  title: string | undefined;
  entries: Entry[];
}

const NO_ANSWER = /^[_*]?(no response|n\/a|none|tbd|todo)\.?[_*]?$/i;
const FIRST_PERSON = /^(?:(?:yes, )?I(?:['’]\w+)? |我)/i;

/** What a form makes its author declare. */
const DECLARATION =
  /^(?:I(?:['’]ve| have)? (?:already )?)?(?:searched|agreed? to)\b|^I(?:['’]ve| have)? (?:read|checked|confirm|understand)|^I(?:['’]m| am) (?:willing|using)|^(?:there is no|this is not a) (?:existing|duplicate)|^我已/i;

/** What a form's other boxes are about: the report, and not the work. */
const ABOUT_THE_REPORT =
  /\b(?:latest|newest|recent) (?:\w+ )?(?:version|release)|\b(?:existing|similar|related|open|closed|other) issues|\bnot a duplicate|\bfor duplicates|code of conduct|\bthis (?:issue|report) (?:is|has|contains)|\bplease (?:note|use english)|\bin english\b/i;
const NUMBER = /^\d{1,2}\\?[.)、]\s*/;

/** GitHub writes each of a form's fields under a heading of this level. */
const FORM_FIELD = /^### /;
const REPORT_FIELD = /\b(?:reproduc\w+|version|environment|what happened|expected|bug)\b/i;

const PLACEHOLDER = /^[_*]?(?:a clear and concise description|(?:describe|tell us) what)/i;
const TWO_WORDS = /\p{L}{2}.* .*[\p{L}\d]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{4}/u;
const LONGEST_EXPECTATION = 600;

/**
 * The acceptance criteria that a text shows: the items, or else the lines, under a heading that
 * announces them. Without any, the unticked boxes of a task list.
 */
export function parseCriteria(markdown: string): string[] {
  const all = sectionsOf(outlineOf(visibleText(markdown)));
  const sections = all.filter((section) => !isFormChecklist(section, all));

  const listed = sections
    .filter(({ title }) => title !== undefined && isCriteriaTitle(title))
    .flatMap(({ entries }) => criteriaIn(entries));
  const found = listed.length > 0 ? listed : sections.flatMap(openTasksIn);

  return distinctCriteria(found.map(({ text }) => text).filter(Boolean));
}

/** What a bug report gives as its "Expected behaviour", where that can stand by itself. */
export function parseExpectation(markdown: string): string[] {
  const entries = underExpected(outlineOf(visibleText(markdown)));

  // A line that ends in a colon leads to a code block or an image, which a criterion cannot hold.
  const found = criteriaIn(entries).filter(
    ({ text }) => !PLACEHOLDER.test(text) && !/^(?:!\[|<img)/.test(text),
  );
  const texts = found.map(({ text }) => text);
  const criteria = found[0]?.kind === "item" ? texts : [texts.join(" ")];

  return distinctCriteria(criteria).filter(
    (text) => TWO_WORDS.test(text) && text.length <= LONGEST_EXPECTATION,
  );
}

function underExpected(outline: Entry[]): Entry[] {
  for (const [index, { kind, text }] of outline.entries()) {
    if (kind !== "item" && isExpectedTitle(text))
      return sectionsOf(outline.slice(index + 1))[0]?.entries ?? [];

    const [, title = "", rest = ""] = /^([^:：]+[:：][*_]{0,3})(.+)$/.exec(text) ?? [];
    if (isExpectedTitle(title)) return [{ kind: "line", text: rest.trim() }];
  }
  return [];
}

/** A form's boxes stand or fall together: those that give it away speak for the rest. */
function isFormChecklist({ title = "", entries }: Section, all: Section[]): boolean {
  if (!isChecklistTitle(title)) return false;

  const boxes = entries.filter(({ box }) => box);
  const declared = boxes
    .map(({ text }) => text.replace(NUMBER, ""))
    .filter((text) => [FIRST_PERSON, DECLARATION, ABOUT_THE_REPORT].some((it) => it.test(text)));
  const isReport = all.some(
    (it) => REPORT_FIELD.test(it.title ?? "") || it.entries[0]?.text === "_No response_",
  );
  const looksSo = declared.length > 0 || boxes.every(({ text }) => NUMBER.test(text));

  if (FORM_FIELD.test(title)) return isReport || looksSo;
  return (isReport && looksSo) || declared.length * 2 >= boxes.length;
}

/** Keeps the first of those that differ only in spacing, a first capital or a full stop. */
export function distinctCriteria(criteria: readonly string[]): string[] {
  const first = new Map<string, string>();

  for (const text of criteria) {
    const key = text
      .replace(/\s+/g, " ")
      .replace(/[.。]$/, "")
      .replace(/^./, (letter) => letter.toLowerCase());
    if (!first.has(key)) first.set(key, text);
  }
  return [...first.values()];
}

function sectionsOf(outline: Entry[]): Section[] {
  const sections: Section[] = [{ title: undefined, entries: [] }];

  for (const entry of outline) {
    if (entry.kind === "heading") sections.push({ title: entry.text, entries: [] });
    else sections.at(-1)?.entries.push(entry);
  }
  return sections;
}

function criteriaIn(entries: Entry[]): Entry[] {
  const end = entries.findIndex((_, index) => isPlainHeading(entries, index));
  const own = end === -1 ? entries : entries.slice(0, end);

  // Beside a list, prose only explains. Alone, as an issue form gives it, each line counts.
  const items = own.filter(({ kind }) => kind === "item");
  const candidates = items.length > 0 ? items : own.filter(({ text }) => !endsInColon(text));

  return candidates.filter((entry) => !NO_ANSWER.test(entry.text) && !isDeclaration(entry));
}

/** Only its place tells a heading with no markup from a line of prose. */
function isPlainHeading(entries: Entry[], index: number): boolean {
  const entry = entries[index];
  if (entry?.kind !== "line") return false;

  // Right under the title, a longer line with a colon introduces the list.
  if (endsInColon(entry.text)) {
    return (
      index > 0 || (isTerse(entry.text) && !/\b(must|should|following|when)\b/i.test(entry.text))
    );
  }
  const bordersList = [entries[index - 1], entries[index + 1]].some((e) => e?.kind === "item");
  return bordersList && isTerse(entry.text);
}

function isDeclaration({ text: typed, box }: Entry): boolean {
  if (box === undefined) return false;

  const text = typed.replace(NUMBER, "");
  return (
    DECLARATION.test(text) ||
    (box === "ticked" && [FIRST_PERSON, ABOUT_THE_REPORT].some((it) => it.test(text)))
  );
}

function openTasksIn({ title, entries }: Section): Entry[] {
  if (title !== undefined && !isWorkTitle(title)) return [];

  return entries.filter(
    (entry) =>
      entry.box === "unticked" &&
      !FIRST_PERSON.test(entry.text.replace(NUMBER, "")) &&
      !isDeclaration(entry),
  );
}
