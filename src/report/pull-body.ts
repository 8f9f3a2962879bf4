// Places Forge's report in a pull request's body, which belongs to people.
import { marker } from "../core/review.js";
import { clip } from "../core/truncate.js";
import { paragraphs } from "../core/words.js";
import type { PullReport } from "./pull-request.js";

const SLOTS = ["summary", "proof"] as const;

/** GitHub refuses a longer body. */
export const BODY_LIMIT = 65_536;
const MARKERS_ROOM = 500;
const TEMPLATE_ROOM = 30_000;

/** Lines that Forge and a person may well both write. */
const PLAIN_MARKUP = /^(?:`{3,}\w*|<\/details>|[|>\s-]*)$/;

const HEADING = /^(?:#{1,6} +\S.*|\*\*[^*\n]+\*\*:? *)$/;
const SUMMARY_HEADING = /descri|summary|what|change|overview|motivation|context|purpose/i;
const PROOF_HEADING = /test|verif|validat|\bQA\b/i;
const NOT_A_SLOT = /checklist|type of|kind of|breaking|changelog/i;

/** A template's blank for the issue's number, such as "Fixes # (issue)". Forge writes its own. */
const ISSUE_BLANK = /^[ \t>*-]*(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? *#.*$/gim;

/** What is left for the report in a new body. */
export function roomBeside(template = ""): number {
  return BODY_LIMIT - MARKERS_ROOM - blankForm(template).length;
}

/** What is left for the next report in a body that holds `previous`. */
export function roomInPlaceOf(body: string, previous: PullReport): number {
  return BODY_LIMIT - MARKERS_ROOM - refill(body, [previous], { summary: "", proof: "" }).length;
}

/** The template's headings and boxes stay. Forge ticks no box: those are people's statements. */
export function newPullBody(report: PullReport, template = ""): string {
  const rows = blankForm(template).split("\n");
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

function blankForm(template: string): string {
  const form = template
    .replace(/\r\n?/g, "\n")
    .replace(/<!--.*?(?:-->|$)/gs, "")
    .replace(ISSUE_BLANK, "");

  return clip(form, TEMPLATE_ROOM);
}

/**
 * Rewrites Forge's slots and nothing else. What a person added inside a slot moves to just below
 * it. If people's text leaves no room, the body stays as it is.
 */
export function updatedPullBody(body: string, previous: PullReport, next: PullReport): string {
  // After a crash, the body may hold `next` already.
  const updated = refill(body, [previous, next], next);
  return updated.length <= BODY_LIMIT ? updated : body;
}

/** The slots hold one of the reports in `known`, perhaps with people's edits. */
function refill(body: string, known: readonly PullReport[], next: PullReport): string {
  return SLOTS.reduce((text, name) => {
    const found = findSlot(text, name);
    if (!found) return paragraphs(text.trimEnd(), slot(name, next));

    const [added] = known
      .map((report) => addedTo(report[name], found.inside))
      .sort((a, b) => a.length - b.length);
    return found.before + paragraphs(slot(name, next), added) + found.after;
  }, body);
}

/** The lines of `edited` that are not from `written`, in their paragraphs. */
function addedTo(written: string, edited: string): string {
  const own = written.split("\n").flatMap((row) => row.trim() || []);
  const places = new Map(own.map((row, index) => [row, index]));
  let next = 0;

  const rows = edited.split(/\r?\n/).map((row) => {
    const text = row.trim();
    const elsewhere = PLAIN_MARKUP.test(text) ? undefined : places.get(text);
    const place = text === own[next] ? next : elsewhere;
    if (place === undefined) return row;

    next = place + 1;
    return "";
  });
  return rows
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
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
