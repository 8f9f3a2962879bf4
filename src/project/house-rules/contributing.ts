import { clip } from "../../text/truncate.js";

const MAX_LENGTH = 2000;
const MIN_SECTION_LENGTH = 200;
const RELEVANT =
  /commit|\btest|style|\blint|format|convention|pull.request|\bpatch|\bPRs?\b|change(?:set|log)|sign.?off/i;
const FOR_PEOPLE =
  /\bconduct\b|\bquestions\b|\b(?:filing|reporting)\b|\bsponsor|\bdonat|getting help|\bforking\b/i;
/** Forge installs the project itself, and tells the model which commands to run. */
const DONE_BY_FORGE = /\bset(?:ting)?.?up\b|\binstall|\brunning\b|\bstart coding\b|\breleasing\b/i;
/** Where a link leads, in Markdown and reStructuredText. The model cannot follow it. */
const LINK_TARGET = /^(?:\[[^\]]+\]|\.\. _[^:]+): +https?:\S+\n?|(?<=\])\(https?:[^)\s]+\)/gm;

/** A sentence that tells a person how to get the code or hand it in. Forge does both itself. */
const PROCEDURE = [
  /\bfork(?:s|ed)?\b|\bgit (?:clone|checkout|switch|branch|push|pull|fetch|rebase|remote)\b|\bgh (?:pr|repo)\b/i,
  /(?:^\W*|, |\b(?:and|then|please) )(?:(?:clone|push|rebase)\b|(?:create|make|start|check out|use|work on)\b.{0,40}\bbranch\b|(?:open|submit|send|create) (?:an?|the|your) (?:new )?\W?(?:pull request|PR|issue)\b)/is,
];
/** A block of code, a heading, or a paragraph or list item with the lines that it wraps over. */
const BLOCK =
  /^[ \t]*```[\s\S]*?```.*\n?|^#.*\n?|^.+(?:\n(?![ \t]*(?:```|#|[-*+] |\d+[.)] )).+)*\n?/gm;
const UNDERLINE = /^(?:={3,}|-{3,}|~{4,})\s*$/;
const LIST_MARKER = /^\s*(?:[-*+]|\d+[.)]) +/;

interface Section {
  text: string;
  relevant: boolean;
  /** On how to behave or to get in touch. */
  forPeople: boolean;
}

/** What bears on a change. A long guide is cut to commits, tests, style and pull requests. */
export function excerptContributing(original: string): string {
  const whole = withoutProcedure(original.replace(LINK_TARGET, ""));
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

function withoutProcedure(guide: string): string {
  const isProcedure = (text: string): boolean => PROCEDURE.some((words) => words.test(text));

  return guide.replace(BLOCK, (block) => {
    if (block.trimStart().startsWith("```")) {
      const rest = block.split("\n").filter((line) => !isProcedure(line));
      return rest.some((line) => !/^\s*(?:```.*)?$/.test(line)) ? rest.join("\n") : "";
    }
    if (block.startsWith("#")) return block;

    const marker = LIST_MARKER.exec(block)?.[0] ?? "";
    const sentences = block
      .slice(marker.length)
      .trimEnd()
      .split(/(?<=[.!?])\s+/);
    const rest = sentences.filter((sentence) => !isProcedure(sentence));
    if (rest.length === sentences.length) return block;

    return rest.length > 0 ? `${marker}${rest.join(" ")}\n` : "";
  });
}

/** A section is relevant by its own heading, or by one above it other than the title. */
function sectionsOf(guide: string): Section[] {
  const lines = guide.split("\n");
  const starts: ({ index: number } & Omit<Section, "text">)[] = [];
  let fenced = false;
  let relevantLevel: number | undefined;

  for (const [index, line] of lines.entries()) {
    const isUnderline = starts.at(-1)?.index === index - 1 && UNDERLINE.test(line);
    if (!isUnderline && /^\s*(?:```|~~~)/.test(line)) fenced = !fenced;
    const level = fenced ? undefined : headingLevel(line, lines[index + 1] ?? "");
    if (level === undefined) continue;

    if (relevantLevel !== undefined && level <= relevantLevel) relevantLevel = undefined;
    const relevant =
      (relevantLevel !== undefined || RELEVANT.test(line)) && !DONE_BY_FORGE.test(line);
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

  if (!/^\w/.test(line) || !UNDERLINE.test(next)) return undefined;
  return "=-~".indexOf(next.charAt(0)) + 1;
}
