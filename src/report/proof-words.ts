// How proof is put into words, for GitHub and the terminal alike. Plain text.
import {
  type CommandRecord,
  type Evidence,
  type Proof,
  proofOf,
  type StatedWeakening,
} from "../core/evidence.js";
import type { Criterion } from "../core/task.js";
import { count, listSome } from "../core/words.js";

const VERDICTS: Record<Proof["verdict"], string> = {
  proven: "proven",
  new_code: "new code, tests pass",
  passes_either_way: "passes either way",
  failing: "failing",
  inconclusive: "inconclusive",
  not_checked: "not checked",
};

export interface CriterionResult {
  verdict: string;
  reason?: string;
  /** The tests that went from red to green. Their names are not Forge's words. */
  tests: string[];
  before: string;
  after: string;
}

export function criterionResult({ id }: Criterion, evidence?: Evidence): CriterionResult {
  const proof = proofOf(evidence, id);
  const result = evidence?.results.find(({ criteria }) => criteria.includes(id));

  return {
    verdict: VERDICTS[proof?.verdict ?? "not_checked"],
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

/** "1 of 2 criteria proven, and 1 is new code whose tests pass." */
export function proofTally(criteria: readonly Criterion[], evidence: Evidence | undefined): string {
  if (!evidence || criteria.length === 0) return "";

  const having = (verdict: Proof["verdict"]): number =>
    criteria.filter(({ id }) => proofOf(evidence, id)?.verdict === verdict).length;
  const fresh = having("new_code");
  const all = count(criteria.length, "criterion", "criteria");

  return `${having("proven")} of ${all} proven${fresh > 0 ? `; ${fresh} with passing tests of new code` : ""}.`;
}

export function weakeningWords({ path, line, message }: StatedWeakening): string {
  if (!path || message.includes(path)) return message;
  return `${path}${line ? `:${line}` : ""}: ${message}`;
}

/** The weakenings that nobody asked for, under the reason that the model gave for them. */
export function byReason(weakenings: readonly StatedWeakening[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();

  for (const weakening of weakenings.filter(({ expected }) => !expected)) {
    const reason = weakening.reason ?? "";
    groups.set(reason, [...(groups.get(reason) ?? []), weakeningWords(weakening)]);
  }
  return groups;
}

/** The ways in which a change asks less of itself, each group followed by the model's reason. */
export function alterations(
  redefinitions: readonly string[] = [],
  weakenings: readonly StatedWeakening[] = [],
): string[] {
  const explained = [...byReason(weakenings)].flatMap(([reason, findings]) => [
    ...findings,
    reason ? `The model's reason: ${reason}` : "No reason was given.",
  ]);
  return [...redefinitions, ...explained];
}

/** What proof found that a reviewer should look at. May hold paths and commands. */
export function proofConcerns(evidence: Evidence | undefined): string[] {
  const { results = [], hunks, skipped = [] } = evidence ?? {};
  const places = (hunks?.unnoticed ?? []).map(
    ({ path, line, lines }) => `${path}:${line}${lines > 1 ? `-${line + lines - 1}` : ""}`,
  );

  return [
    ...results
      .filter(({ flaky }) => flaky)
      .map(({ after }) => `Results vary from run to run: ${after.command}`),
    ...places.map((place) => `No test notices when this is undone: ${place}`),
    ...skipped.map((what) => `Skipped. ${what}`),
  ];
}

export function hunkTally(evidence: Evidence | undefined): string {
  const { tried = 0, unnoticed = [] } = evidence?.hunks ?? {};
  if (tried === 0) return "";

  return `Tests notice ${tried - unnoticed.length} of ${count(tried, "hunk")} being undone.`;
}

export function criterionLine(criterion: Criterion, evidence: Evidence | undefined): string {
  const { verdict, reason, tests, before, after } = criterionResult(criterion, evidence);
  const detail = reason ?? listSome(tests, 3);
  const head = `${criterion.id} ${criterion.text}: ${verdict}${detail ? ` (${detail})` : ""}`;

  return criterion.check
    ? `${head}\n   ${criterion.check}: ${before} before, ${after} after`
    : head;
}
