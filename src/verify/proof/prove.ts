import { isTestPath } from "../../changes/test-path.js";
import type { Evidence, Proof } from "../../core/evidence.js";
import type { Checkout } from "../../workspace/workspace.js";
import { inheritedCriteria } from "../before-forge.js";
import { findBrokenBaseTests } from "./base-tests.js";
import { type Bench, OUT_OF_TIME, withEarlierRounds } from "./bench.js";
import type { Checked, Trial } from "./checks.js";
import { findUnnoticedHunks } from "./hunks.js";
import { type Claim, notChecked, proveClaims } from "./red-green.js";

type Findings = Pick<Evidence, "proofs" | "brokenBaseTests" | "hunks" | "skipped">;

/** All that goes beyond "the checks pass", the most telling first, for as long as there is time. */
export async function prove(
  bench: Bench,
  { checkout, baseline }: Trial,
  checked: readonly Checked[],
  byRunner: ReadonlySet<string>,
): Promise<Findings> {
  const results = checked.map(({ result }) => result);
  const claims: Claim[] = checked
    .filter(({ result }) => result.criteria.length > 0 && result.verdict === "passed")
    .map(({ result: { criteria, flaky, after }, seen }) => ({
      criteria,
      flaky,
      after: seen,
      byRunner: byRunner.has(after.command),
    }));
  const failing = results
    .filter(({ criteria, verdict }) => criteria.length > 0 && verdict !== "passed")
    .map(({ criteria }): Proof => ({ criteria, verdict: "failing", tests: [] }));

  if (results.some(({ verdict }) => verdict === "failed")) {
    return { proofs: [...failing, ...claims.map((it) => notChecked(it, "another check fails"))] };
  }

  const proofs = [...failing, ...(await proveByRound(bench, checkout, claims))];
  const brokenBaseTests = await findBrokenBaseTests(bench, baseline, results);
  const { hunks, skipped } = bench.verifier.config.proof.hunks
    ? await findUnnoticedHunks(bench, focusedTests(bench, claims, checked))
    : {};

  const late = proofs.filter(({ reason }) => reason === OUT_OF_TIME).flatMap((it) => it.criteria);
  return {
    proofs,
    brokenBaseTests,
    hunks,
    skipped: [
      ...(late.length > 0 ? [`The proof of ${late.join(", ")}: ${OUT_OF_TIME}.`] : []),
      ...(brokenBaseTests ? [] : [`The base's tests against the new code: ${OUT_OF_TIME}.`]),
      ...(skipped ? [skipped] : []),
    ],
  };
}

/** An inherited criterion already holds at this round's start, so its base lies further back. */
async function proveByRound(bench: Bench, head: Checkout, claims: Claim[]): Promise<Proof[]> {
  const inherited = new Set(inheritedCriteria(bench.verifier.recorder.state));
  if (inherited.size === 0) return proveClaims(bench, head, claims);

  const about = (wanted: (id: string) => boolean): Claim[] =>
    claims
      .map((claim) => ({ ...claim, criteria: claim.criteria.filter(wanted) }))
      .filter(({ criteria }) => criteria.length > 0);
  const old = about((id) => inherited.has(id));
  const fresh = about((id) => !inherited.has(id));

  return [
    ...(await proveClaims(await withEarlierRounds(bench), head, old)),
    ...(await proveClaims(bench, head, fresh)),
  ];
}

/** The criteria's tests and the changed test files or, with neither, the project's tests. */
function focusedTests(bench: Bench, claims: Claim[], checked: readonly Checked[]): string[] {
  const changed = bench.changes.filter((it) => it.status !== "deleted" && isTestPath(it.path));
  const focused = new Set([
    ...claims.filter(({ byRunner }) => byRunner).map(({ after }) => after.record.command),
    ...bench.verifier.project.focusedCommands(changed.map(({ path }) => path)),
  ]);
  if (focused.size > 0) return [...focused];

  return checked
    .filter(({ result }) => result.role === "check" && result.after.totals)
    .map(({ result }) => result.after.command);
}
