import type { Outcome } from "../core/outcome.js";
import type { Plan } from "../core/plan.js";
import type { Criterion } from "../core/task.js";
import { paragraphs } from "../core/words.js";
import {
  criteriaSection,
  folded,
  headline,
  measurements,
  planText,
  section,
  weakeningWarning,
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
  news: string,
  plan: Plan | undefined,
  criteria: readonly Criterion[],
): string {
  return paragraphs(
    news,
    section("Plan", plan && planText(plan)),
    criteriaSection(criteria),
    STOP_HINT,
  );
}

/** `news` says what became of the work, such as where the pull request is. */
export function finishedStatus(news: string, outcome: Outcome): string {
  const { work, plan, spent } = outcome;

  return paragraphs(
    weakeningWarning(work?.evidence?.redefinitions, work?.weakenings),
    news,
    work && headline(outcome),
    measurements(outcome),
    plan && folded("The model's plan", planText(plan)),
    `${costWords(spent)}.`,
  );
}
