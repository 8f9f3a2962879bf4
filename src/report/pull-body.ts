// Places Forge's report in a pull request's body, which belongs to people.
import { marker } from "../core/review.js";
import { paragraphs } from "../core/words.js";
import type { PullReport } from "./pull-request.js";

const SLOTS = ["summary", "proof"] as const;

const HEADING = /^(?:#{1,6} +\S.*|\*\*[^*\n]+\*\*:? *)$/;
const SUMMARY_HEADING = /descri|summary|what|change|overview|motivation|context|purpose/i;
const PROOF_HEADING = /test|verif|validat|\bQA\b/i;
const NOT_A_SLOT = /checklist|type of|kind of|breaking|changelog/i;

/** A template's blank for the issue's number, such as "Fixes # (issue)". Forge writes its own. */
const ISSUE_BLANK = /^[ \t>*-]*(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? *#.*$/gim;

/** The template's headings and boxes stay. Forge ticks no box: those are people's statements. */
export function newPullBody(report: PullReport, template = ""): string {
  const rows = template
    .replace(/<!--.*?(?:-->|$)/gs, "")
    .replace(ISSUE_BLANK, "")
    .split("\n");
  const headingFor = (wanted: RegExp, other = -1): number =>
    rows.findIndex(
      (row, index) =>
        index !== other && HEADING.test(row) && wanted.test(row) && !NOT_A_SLOT.test(row),
    );

  const proofAt = headingFor(PROOF_HEADING);
  const summaryAt = headingFor(SUMMARY_HEADING, proofAt);
  const summary = paragraphs(slot("summary", report), proofAt < 0 && slot("proof", report));

  const filled = rows.map((row, index) => {
    if (index === summaryAt) return `${row}\n\n${summary}\n`;
    return index === proofAt ? `${row}\n\n${slot("proof", report)}\n` : row;
  });
  return paragraphs(summaryAt < 0 && summary, filled.join("\n").trim()).replace(/\n{3,}/g, "\n\n");
}

/**
 * Rewrites Forge's slots and nothing else. A line that a person added inside a slot, which is one
 * that Forge never wrote, moves to just below it.
 */
export function updatedPullBody(body: string, previous: PullReport, next: PullReport): string {
  return SLOTS.reduce((text, name) => {
    const found = findSlot(text, name);
    if (!found) return paragraphs(text.trimEnd(), slot(name, next));

    const written = new Set(
      `${previous[name]}\n${next[name]}`.split("\n").map((row) => row.trim()),
    );
    const added = found.inside.split(/\r?\n/).filter((row) => !written.has(row.trim()));
    return found.before + paragraphs(slot(name, next), added.join("\n")) + found.after;
  }, body);
}

/** The body without Forge's report. */
export function peoplesText(body: string): string {
  return SLOTS.reduce((text, name) => {
    const found = findSlot(text, name);
    return found ? found.before + found.after : text;
  }, body);
}

function slot(name: keyof PullReport, report: PullReport): string {
  return `${marker(name)}\n\n${report[name]}\n\n${marker(`${name}-end`)}`;
}

function findSlot(
  body: string,
  name: keyof PullReport,
): { before: string; inside: string; after: string } | undefined {
  const [opening, closing] = [marker(name), marker(`${name}-end`)];
  const end = body.indexOf(closing);
  const start = end < 0 ? -1 : body.lastIndexOf(opening, end);
  if (start < 0) return undefined;

  return {
    before: body.slice(0, start),
    inside: body.slice(start + opening.length, end),
    after: body.slice(end + closing.length),
  };
}
