import type { Task } from "../../domain/task.js";

/** All that the engine does differently for a kind of task. */
export interface TaskRules {
  /** The model gets respond_to_feedback. */
  answersFeedback: boolean;
  /** A commit is reviewed as a CI repair, which has risks of its own. */
  repairsCi: boolean;
  /** Work that weakens the checks waits for a person, whatever `approval` says. */
  weakeningNeedsApproval: boolean;
  /** `proof.independent` applies: the task says what must hold, and no work on it exists yet. */
  hasTester: boolean;
  /** It asks for words, so the model reads and nothing is set up, run or changed. */
  onlyAnswers: boolean;
  /** Which of its words are a maintainer's, and so can ask for a test to be changed. */
  maintainersWords: "all" | "all_but_goal" | "none";
}

const REQUEST: TaskRules = {
  answersFeedback: false,
  repairsCi: false,
  weakeningNeedsApproval: false,
  hasTester: false,
  onlyAnswers: false,
  maintainersWords: "all",
};

export const TASK_RULES: Record<Task["kind"], TaskRules> = {
  issue: { ...REQUEST, hasTester: true },
  local: { ...REQUEST, hasTester: true },
  question: { ...REQUEST, onlyAnswers: true },
  // Its goal quotes the pull request's title, which the model may have written.
  revise: { ...REQUEST, answersFeedback: true, maintainersWords: "all_but_goal" },
  // Turning the checks green is all that it was asked for, and a log asks nothing.
  ci: { ...REQUEST, repairsCi: true, weakeningNeedsApproval: true, maintainersWords: "none" },
  // No model works on it, and its goal is anyone's title.
  verify: { ...REQUEST, maintainersWords: "none" },
};
