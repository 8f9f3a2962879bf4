// Places Forge's report in a pull request's body, which belongs to people.
import { marker } from "../../domain/review.js";
import { paragraphs } from "../../text/words.js";
import type { PullReport } from "./pull-request.js";
import { filledTemplate, type TemplateFacts } from "./template.js";

const SLOTS = ["summary", "proof"] as const;

/** GitHub refuses a longer body. */
export const BODY_LIMIT = 65_536;
const MARKERS_ROOM = 500;

/** Lines that Forge and a person may well both write. */
const PLAIN_MARKUP = /^(?:`{3,}\w*|<\/details>|[|>\s-]*)$/;

/** What is left for the report in a new body. */
export function roomBeside(template = "", facts?: TemplateFacts): number {
  const form = filledTemplate(template, { summary: "", proof: "", facts });
  return BODY_LIMIT - MARKERS_ROOM - form.length;
}

/** What is left for the next report in a body that holds `previous`. */
export function roomInPlaceOf(body: string, previous: PullReport): number {
  return BODY_LIMIT - MARKERS_ROOM - refill(body, [previous], { summary: "", proof: "" }).length;
}

export function newPullBody(report: PullReport, template = "", facts?: TemplateFacts): string {
  const [summary, proof] = [slot("summary", report), slot("proof", report)];
  return filledTemplate(template, { summary, proof, facts });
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
