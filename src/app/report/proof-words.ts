// How checks and proofs are put into words, for GitHub, the terminal and the dashboard. Plain text.
import {
  type CheckResult,
  type CommandRecord,
  type Evidence,
  type Proof,
  proofOf,
} from "../../domain/evidence.js";
import type { Criterion } from "../../domain/task.js";
import type { Assessment } from "./assessment.js";

export const PROOF_WORDS: Record<Proof["verdict"], string> = {
  proven: "proven",
  new_code: "new code, tests pass",
  still_holds: "still holds",
  nothing_to_test: "nothing to test",
  passes_either_way: "passes either way",
  failing: "failing",
  inconclusive: "inconclusive",
  not_checked: "not checked",
};

export interface CriterionResult {
  verdict: Proof["verdict"];
  reason?: string;
  /** The tests behind the verdict. Their names are not Forge's words. */
  tests: string[];
  before: string;
  after: string;
}

/** Review feedback is answered where it was given, so it shows here only if it has a check. */
export function shownCriteria({ criteria }: Pick<Assessment, "criteria">): Criterion[] {
  return criteria.filter(({ feedback, check }) => !feedback || check);
}

export function criterionResult({ id }: Criterion, evidence?: Evidence): CriterionResult {
  const proof = proofOf(evidence, id);
  const result = evidence?.results.find(({ criteria }) => criteria.includes(id));

  return {
    verdict: proof?.verdict ?? "not_checked",
    reason: proof?.reason,
    tests: proof?.tests ?? [],
    before:
      proof?.verdict === "new_code" ? "cannot load" : runWords(proof?.before ?? result?.before),
    after: runWords(result?.after),
  };
}

function runWords(record: CommandRecord | undefined): string {
  if (!record) return "not run";

  const { status, exitCode, totals } = record;
  if (status === "timed_out") return "timed out";
  if (status === "passed") return totals ? `${totals.passed} passed` : "exit 0";

  return totals?.failed ? `${totals.failed} failed` : `exit ${exitCode}`;
}

export function resultWords({ verdict, after, before, flaky }: CheckResult): string {
  if (verdict === "passed") return flaky ? "passed on a second try" : "passed";

  const how = after.status === "timed_out" ? "timed out" : `failed (exit ${after.exitCode})`;
  if (verdict === "already_failing") return `${how}; already failing before this change`;

  return before?.status === "passed" ? `${how}; passed before this change` : how;
}

export function roleWords({ role }: CheckResult): string {
  return {
    build: " (build)",
    check: "",
    original: " (as first defined)",
    step: " (one step of a failing chain)",
    added: " (new in this change)",
    criterion: "",
  }[role];
}
