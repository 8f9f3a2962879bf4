// Version 1 of the log, and the run requests of its time, said in words what now has a field.
// The patterns are those of the stored text, and stay as they are when today's wording changes.
import type { RunKind } from "./flow.js";
import type { Outcome } from "./outcome.js";
import type { Commit, CommitPlan, Plan } from "./plan.js";
import { type ContextBlock, type Criterion, standsForFeedback, type Task } from "./task.js";
import type { ToolResult } from "./tool-result.js";

const FEEDBACK_PREFIX = /^(F\d+): /;
const AUTHORISED_LABEL = /^(?:(?:Issue|Task) description$|Instruction from )/;
const FIRST_SENTENCE = /^(?:"[^"]*"|[^"])*?\.(?= )/;
const WHOLE_OUTPUT = /call read_file with path "(output:\d+)"\.\]$/;
const GOAL_WITH_TITLE: Partial<Record<RunKind, RegExp>> = {
  revise: /^Address the feedback on pull request \d+: (.+)$/s,
  ci: /^Mend the cause of the failing CI, .*? on pull request \d+: (.+)$/s,
};

/** For a task that has no `title`. */
export function titleInOldGoal(kind: RunKind, goal: string): string | undefined {
  return GOAL_WITH_TITLE[kind]?.exec(goal)?.[1];
}

/** A run request has no version, so a task that has the fields is known by them, and left alone. */
export function upgradeTask(task: Task): Task {
  const isTied = task.criteria.some(({ feedback }) => feedback);
  const criteria = task.criteria.map((criterion) => {
    const tied = tieToFeedback(criterion);
    return !isTied && standsForFeedback(tied, task.feedback) ? tied : criterion;
  });

  return { ...task, criteria, context: task.context.map(markAuthorised) };
}

/** A plan does not list the feedback, so a tie may name an item that the task lacks. */
export function upgradePlan(plan: Plan): Plan {
  return { ...plan, criteria: plan.criteria.map(tieToFeedback) };
}

/** A report leaves feedback out of its count, so only a tie that an answer confirms is made. */
export function upgradeOutcome(outcome: Outcome): Outcome {
  const { plan, work, criteria, answers } = outcome;
  const tieIfAnswered = (criterion: Criterion): Criterion => {
    const tied = tieToFeedback(criterion);
    return answers.some(({ id }) => id === tied.feedback) ? tied : criterion;
  };

  return {
    ...outcome,
    ...(plan && { plan: upgradePlan(plan) }),
    ...(work && { work: { ...work, commits: work.commits.map(upgradeRisks) } }),
    criteria: criteria.map(tieIfAnswered),
  };
}

/** A risk's first sentence said what was seen, and the rest told the model what to do. */
export function upgradeRisks<Risky extends Commit | CommitPlan>(risky: Risky): Risky {
  const risks = risky.risks.map((it) => ({ seen: FIRST_SENTENCE.exec(it.message)?.[0], ...it }));
  return { ...risky, risks };
}

export function upgradeResult(result: ToolResult): ToolResult {
  const output = WHOLE_OUTPUT.exec(result.text)?.[1];
  return output ? { ...result, output } : result;
}

function tieToFeedback(criterion: Criterion): Criterion {
  const feedback = FEEDBACK_PREFIX.exec(criterion.text)?.[1];
  return feedback ? { ...criterion, feedback } : criterion;
}

function markAuthorised(block: ContextBlock): ContextBlock {
  return AUTHORISED_LABEL.test(block.label) ? { authorised: true, ...block } : block;
}
