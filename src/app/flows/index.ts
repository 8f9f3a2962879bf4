import type { RunKind } from "../../domain/flow.js";
import type { Attempt } from "../attempt/attempt.js";
import type { Conclusion } from "../publish/endings.js";
import { answerQuestion } from "./ask/work.js";
import { repairCi } from "./ci/work.js";
import { implementIssue } from "./issue/work.js";
import { revisePull } from "./revise/work.js";
import { updatePull } from "./update/work.js";
import { verifyPull } from "./verify/work.js";

/**
 * Takes a run from where it stands to its report. It is called again after a crash or a wait, so
 * each step must be safe to repeat. Whether a model is asked, or anything pushed, is its own affair.
 */
export type FlowWork = (attempt: Attempt) => Promise<Conclusion>;

/** Each flow's rules are in domain/flow.ts. */
export const FLOW_WORK: Record<RunKind, FlowWork> = {
  issue: implementIssue,
  revise: revisePull,
  ci: repairCi,
  update: updatePull,
  ask: answerQuestion,
  verify: verifyPull,
};
