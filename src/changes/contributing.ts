import { clip } from "../core/truncate.js";

const MAX_LENGTH = 4000;
const MIN_SECTION_LENGTH = 200;
const RELEVANT =
  /commit|\btest|style|\blint|format|convention|pull.request|\bPRs?\b|change(?:set|log)|sign.?off/i;
const FOR_PEOPLE =
  /\bconduct\b|\bquestions\b|\b(?:filing|reporting)\b|\bsponsor|\bdonat|getting help|\bforking\b/i;

interface Section {
  text: string;
  relevant: boolean;
  /** On how to behave or to get in touch. */
  forPeople: boolean;
}

/** What bears on a change. A long guide is cut to commits, tests, style and pull requests. */
export function excerptContributing(whole: string): string {
  const sections = sectionsOf(whole);
  const guide = sections
    .filter(({ relevant, forPeople }) => forPeople && !relevant)
    .reduce((rest, { text }) => rest.replace(text, ""), whole)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  if (guide.length <= MAX_LENGTH) return guide;

  const relevant = sections.filter((section) => section.relevant);
  if (relevant.length === 0) return clip(guide, MAX_LENGTH);

  // Short sections go first and leave their unused share to the long ones.
  const excerpts = new Map<Section, string>();
  let room = MAX_LENGTH;
  for (const section of relevant.toSorted((a, b) => a.text.length - b.text.length)) {
    const waiting = relevant.length - excerpts.size;
    const share = Math.max(MIN_SECTION_LENGTH, Math.floor(room / waiting));
    const excerpt = clip(section.text, Math.min(share, room) - "\n\n".length);
    if (excerpt === "") break;

    excerpts.set(section, excerpt);
    room -= excerpt.length + "\n\n".length;
  }
  return relevant.flatMap((section) => excerpts.get(section) ?? []).join("\n\n");
}

/** A section is relevant by its own heading, or by one above it other than the title. */
function sectionsOf(guide: string): Section[] {
  const lines = guide.split("\n");
  const starts: ({ index: number } & Omit<Section, "text">)[] = [];
  let fenced = false;
  let relevantLevel: number | undefined;

  for (const [index, line] of lines.entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) fenced = !fenced;
    const level = fenced ? undefined : headingLevel(line, lines[index + 1] ?? "");
    if (level === undefined) continue;

    if (relevantLevel !== undefined && level <= relevantLevel) relevantLevel = undefined;
    const relevant = relevantLevel !== undefined || RELEVANT.test(line);
    if (relevant && level > 1) relevantLevel ??= level;
    starts.push({ index, relevant, forPeople: index > 0 && FOR_PEOPLE.test(line) });
  }

  return starts.map(({ index, ...kind }, position) => {
    const text = lines.slice(index, starts[position + 1]?.index).join("\n");
    return { text: text.trim(), ...kind };
  });
}

/** Knows `#` headings, and the underlined ones of Markdown and reStructuredText. */
function headingLevel(line: string, next: string): number | undefined {
  const hashes = /^#{1,6}(?= )/.exec(line)?.[0];
  if (hashes) return hashes.length;

  if (!/^\w/.test(line) || !/^(?:===+|---+)\s*$/.test(next)) return undefined;
  return next.startsWith("=") ? 1 : 2;
}
