import type { Outcome } from "../core/outcome.js";
import type { Plan } from "../core/plan.js";
import type { Criterion } from "../core/task.js";
import { paragraphs } from "../core/words.js";
import {
  checksTable,
  concernsSection,
  criteriaSection,
  planText,
  redefinitionWarning,
  section,
  verdictLine,
} from "./sections.js";
import { costWords } from "./wording.js";

const STOP_HINT = "Comment `/forge stop` to end the run.";

export function queuedStatus(criteria: readonly Criterion[]): string {
  return paragraphs(
    "**Queued.** Forge will show its plan here.",
    criteriaSection(criteria),
    STOP_HINT,
  );
}

export function workingStatus(
  headline: string,
  plan: Plan | undefined,
  criteria: readonly Criterion[],
): string {
  return paragraphs(
    headline,
    section("Plan", plan && planText(plan)),
    criteriaSection(criteria),
    STOP_HINT,
  );
}

/** `headline` says what became of the work, such as where the pull request is. */
export function finishedStatus(headline: string, outcome: Outcome): string {
  const { work, plan, criteria, spent } = outcome;

  return paragraphs(
    redefinitionWarning(work?.evidence),
    headline,
    work && verdictLine(work.evidence),
    section("Plan", plan && planText(plan)),
    criteriaSection(criteria, work || outcome.answers.length > 0 ? outcome : undefined),
    section("Checks that Forge ran", checksTable(work?.evidence)),
    concernsSection(outcome),
    `${costWords(spent)}.`,
  );
}
