// A run's one status comment.
import type { RepositoryConfig } from "../../config/repository.js";
import type { Outcome } from "../../domain/outcome.js";
import type { Plan } from "../../domain/plan.js";
import type { Criterion } from "../../domain/task.js";
import { clip } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { planText } from "./account.js";
import { assessOutcome } from "./assessment.js";
import { criterionCell, headline, measurements, warnings } from "./evidence.js";
import { oneLine } from "./headline.js";
import { codeCell } from "./inert.js";
import { folded, quote, section, table } from "./sections.js";
import { costWords } from "./wording.js";

export type CostPolicy = Pick<RepositoryConfig, "show_cost">;

/** How the last line of a status comment begins. */
export const FOOTER = "<sub>Run ";

export const SEE_BELOW = "See Forge's comment below.";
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

/** For work whose report is in a pull request's body. `news` says where that is. */
export function briefStatus(
  news: string,
  outcome: Outcome,
  earlier: readonly Outcome[] = [],
): string {
  return `${news} ${oneLine({ ...assessOutcome(outcome, earlier), unfinished: false })}`;
}

/** For a run whose report has no other place. `news` says what became of the work. */
export function finishedStatus(
  news: string,
  outcome: Outcome,
  { show_cost }: CostPolicy,
  earlier: readonly Outcome[] = [],
): string {
  const { work, account, spent } = outcome;
  const cost = show_cost && `<sub>${costWords(spent)}.</sub>`;
  if (!work) return paragraphs(news, cost);

  const assessment = assessOutcome(outcome, earlier);

  return paragraphs(
    warnings(assessment),
    news,
    headline(assessment),
    measurements(assessment),
    account && folded("What the model says", quote(account)),
    cost,
  );
}

export function criteriaSection(criteria: readonly Criterion[]): string {
  const checked = criteria.some(({ check }) => check);
  const rows = criteria.map((criterion) => [
    criterion.id,
    criterionCell(criterion),
    ...(checked ? [criterion.check ? codeCell(clip(criterion.check, 300)) : "none"] : []),
  ]);

  const header = ["", "Criterion", ...(checked ? ["Check"] : [])];
  return section("Acceptance criteria", table(header, rows));
}
