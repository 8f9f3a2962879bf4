import {
  type ContextBlock,
  type Criterion,
  feedbackCriteria,
  type Task,
} from "../../../domain/task.js";
import { withoutInvisible } from "../../../text/invisible.js";
import { excerpt } from "../../intake/discussion.js";
import { visibleText } from "../../intake/visible.js";
import { type CollectedFeedback, numberItems } from "./feedback.js";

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
  const title = withoutInvisible(pull.title);

  return {
    kind: "revise",
    goal: `Address the feedback on pull request ${pull.number}: ${title}`,
    title,
    context: [
      ...(description ? [{ label: "Pull request description", text: description }] : []),
      ...background,
      ...feedback.context,
    ],
    criteria: [...inherited, ...feedbackCriteria(items, inherited)],
    feedback: items,
  };
}
