import type { InspectedChange } from "../../domain/change.js";
import type { CommitPlan, Concern, Plan } from "../../domain/plan.js";
import type { HouseRules } from "../../project/house-rules/house-rules.js";
import { findBlockers } from "./blockers.js";
import { cleanMessage, prepareMessage } from "./message.js";
import type { Policy } from "./policy.js";
import { findRisks } from "./risks.js";
import { selectChanges } from "./selection.js";

export interface CommitInput {
  message: string;
  /** Files, directories or globs. Default: every change. */
  paths?: readonly string[];
  /** The snapshot that `changes` lead to. */
  tree: string;
  /** What is not yet committed. */
  changes: readonly InspectedChange[];
  /** What this run has committed so far. */
  committedPaths: readonly string[];
  /** The paths tracked at the start commit. */
  files: readonly string[];
  plan: Plan;
  policy: Policy;
  rules: HouseRules;
  /** A repair of CI needs no new test: the check that fails is its test. */
  repairsCi: boolean;
}

export type CommitPlanResult = { ok: true; plan: CommitPlan } | { ok: false; message: string };

/** Judges the changes themselves, so it does not matter which tool or command made them. */
export function planCommit(input: CommitInput): CommitPlanResult {
  if (input.changes.length === 0) {
    return { ok: false, message: "There are no uncommitted changes, so nothing needs a commit." };
  }

  const message = cleanMessage(input.message);
  const prepared = prepareMessage(input.message, input.rules);
  if (!prepared.ok && message === "") return prepared;

  const selection = selectChanges(input);
  if (!selection.ok) return selection;
  const { included, leaveOut } = selection;

  const risks = [...selection.risks, ...findRisks(included, input)];
  const blockers = findBlockers(included, input.policy);
  if (!prepared.ok) blockers.push({ kind: "message", message: prepared.message });
  if (included.length === 0) {
    blockers.push({
      kind: "nothing_to_commit",
      message: "Every change is left out. Name in the plan the files that belong, or revert them.",
    });
  }

  const include = included.map((change) => change.path);
  const verdict = verdictOf(risks, blockers);
  return {
    ok: true,
    plan: { verdict, message, tree: input.tree, include, leaveOut, risks, blockers },
  };
}

function verdictOf(risks: Concern[], blockers: Concern[]): CommitPlan["verdict"] {
  if (blockers.length > 0) return "blocked";
  return risks.length > 0 ? "review" : "ready";
}
