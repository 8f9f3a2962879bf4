import { type ContextBlock, type Criterion, feedbackCriteria, type Task } from "../core/task.js";
import { parseCriteria } from "./criteria.js";
import { excerpt } from "./discussion.js";
import { type CollectedFeedback, numberItems } from "./feedback.js";
import { withoutInvisible } from "./invisible.js";
import { visibleText } from "./visible.js";

const MAX_BODY = 10_000;

export interface ReviseInput {
  /** `body` is what people wrote, without Forge's own report. */
  pull: { number: number; title: string; body: string };
  feedback: CollectedFeedback;
  /** The criteria that the pull request must go on meeting, with their checks. */
  inherited: readonly Criterion[];
  /** More about the pull request: its issue, and what earlier runs did. */
  background: readonly ContextBlock[];
}

export function reviseTask({ pull, feedback, inherited, background }: ReviseInput): Task {
  const items = numberItems(feedback.items);
  const description = excerpt(visibleText(pull.body), MAX_BODY);

  return {
    kind: "revise",
    goal: `Address the feedback on pull request ${pull.number}: ${withoutInvisible(pull.title)}`,
    context: [
      ...(description ? [{ label: "Pull request description", text: description }] : []),
      ...background,
      ...feedback.context,
    ],
    criteria: [...inherited, ...feedbackCriteria(items, inherited)],
    feedback: items,
  };
}

/** The issue in this repository that a pull request's text says it closes. */
export function linkedIssue(body: string): number | undefined {
  const found = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b/i.exec(
    visibleText(body),
  );
  return found ? Number(found[1]) : undefined;
}

/** An issue as background to a pull request. Only a writer's issue supplies criteria. */
export function issueBackground(
  number: number,
  issue: { title: string; body: string | null; trusted: boolean },
): { inherited: Criterion[]; background: ContextBlock[] } {
  const body = issue.body ?? "";
  const text = `${withoutInvisible(issue.title)}\n\n${excerpt(visibleText(body), MAX_BODY)}`;

  return {
    inherited: (issue.trusted ? parseCriteria(body) : []).map((criterion, index) => ({
      id: `C${index + 1}`,
      text: criterion,
      origin: "person",
    })),
    background: [{ label: `Issue ${number}, which the pull request closes`, text }],
  };
}
