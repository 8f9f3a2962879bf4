// What the independent tests say of a change: in plain words, and as Markdown.
import { disagreements, type Opinion } from "../../domain/independent.js";
import type { Outcome } from "../../domain/outcome.js";
import { clip } from "../../text/truncate.js";
import { count, lines, paragraphs } from "../../text/words.js";
import type { Assessment } from "./assessment.js";
import { code, fenced } from "./inert.js";
import { fitted, folded, line, list } from "./sections.js";
import { spendingWords } from "./wording.js";

const MOST_QUOTED = 3;
const NAME_ROOM = 200;

type Result = Outcome["independent"];

/** How many agree, or why there are none. It may quote an error. */
export function independentTally(result: Result): string {
  if (!result) return "";
  if (result.lack) return `No independent tests. ${result.lack}`;

  const { length } = result.tests;
  const agreeing = length - disagreements(result).length;
  const onlyGuards = result.tests.every(({ guard }) => guard);

  return (
    `${agreeing} of ${count(length, "independent test")} ${length === 1 ? "agrees" : "agree"}.` +
    (onlyGuards ? " None of them fails without the change." : "")
  );
}

/** Empty when all agree. */
export function disagreementTitle(result: Result): string {
  const { length } = disagreements(result);
  if (length === 0) return "";

  return `${count(length, "independent test disagrees", "independent tests disagree")} with this change.`;
}

export function opinionWords({ guard, objection }: Opinion): string {
  const before = guard ? "passes" : "fails";
  return `${before} without the change, ${objection === undefined ? "passes" : "fails"} with it`;
}

export function testerCost(result: Result): string {
  return result?.spent ? `The tester's part of the cost: ${spendingWords(result.spent)}.` : "";
}

/** Both sides' words, as plain text. */
export function disputeLines(result: Result): string[] {
  const failed = disagreements(result);
  if (failed.length === 0) return [];

  return [
    ...failed.map(({ name, objection }) => lines(name, objection)),
    ...(result?.summary ? [`The tester: ${result.summary}`] : []),
    result?.answer ? `The fixer: ${result.answer}` : "The fixer gave no answer.",
  ];
}

/** Heads a report. A later round does not run the tests again, so it settles nothing. */
export function disagreementWarning({ independent: result, revisedSince }: Assessment): string {
  const failed = disagreements(result);
  if (failed.length === 0) return "";

  const quoted = failed.slice(0, MOST_QUOTED).map(({ name, objection = "" }) =>
    paragraphs(
      nameOf(name),
      fitted(700, (most) => fenced(clip(objection, most))),
    ),
  );

  return paragraphs(
    `[!WARNING]\n**${disagreementTitle(result)}** A test can be wrong too, so a person must decide.`,
    revisedSince && "That was before the last revision. Forge has not tested it again.",
    ...quoted,
    list(failed.slice(MOST_QUOTED).map(({ name }) => nameOf(name))),
    result?.summary && `*The tester:* ${line(result.summary, 800)}`,
    result?.answer ? `*The fixer:* ${line(result.answer, 1200)}` : "*The fixer gave no answer.*",
  ).replace(/^/gm, "> ");
}

/** One open line, and a fold that holds the tests. */
export function independentSection({ independent: result, revisedSince }: Assessment): string {
  if (!result || revisedSince) return "";

  const tally = line(independentTally(result), 500);
  if (result.lack) return tally;

  const content = paragraphs(
    "A second author wrote these from the task alone. They are not committed.",
    list(result.tests.map((test) => `${nameOf(test.name)}: ${opinionWords(test)}`)),
  );
  return paragraphs(tally, folded("Independent tests", content));
}

function nameOf(name: string): string {
  return code(clip(name, NAME_ROOM));
}
