import { endsInColon, isCriteriaTitle, isTerse, isWorkTitle } from "./headings.js";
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

/**
 * The acceptance criteria that a text shows: the items, or else the lines, under a heading that
 * announces them. Without any, the unticked boxes of a task list.
 */
export function parseCriteria(markdown: string): string[] {
  const sections = sectionsOf(outlineOf(visibleText(markdown)));

  const listed = sections
    .filter(({ title }) => title !== undefined && isCriteriaTitle(title))
    .flatMap(({ entries }) => criteriaIn(entries));
  const found = listed.length > 0 ? listed : sections.flatMap(openTasksIn);

  return distinctCriteria(found.map(({ text }) => text).filter(Boolean));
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

function isDeclaration({ text, box }: Entry): boolean {
  if (box === undefined) return false;
  return DECLARATION.test(text) || (box === "ticked" && FIRST_PERSON.test(text));
}

function openTasksIn({ title, entries }: Section): Entry[] {
  if (title !== undefined && !isWorkTitle(title)) return [];

  return entries.filter(
    (entry) => entry.box === "unticked" && !FIRST_PERSON.test(entry.text) && !isDeclaration(entry),
  );
}
