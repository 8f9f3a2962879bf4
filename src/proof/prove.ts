import type { ChangedTest, Evidence, Proof } from "../domain/evidence.js";
import { type Bench, OUT_OF_TIME, withEarlierRounds } from "./bench.js";
import { judgeChangedTests, suitesWithChangedTests } from "./changed-tests.js";
import type { Checked } from "./checks.js";
import { proveClaims } from "./claims.js";
import { type Ground, groundOf } from "./examine.js";
import { findUnnoticedHunks } from "./hunks.js";
import { idleFiles } from "./idle-files.js";
import { confirmEitherWay } from "./plain-base.js";
import type { Contrast } from "./red-green.js";
import type { VerifyRequest } from "./request.js";
import { pathsWith } from "./roles.js";

type Proofs = Pick<Evidence, "proofs" | "changedTests" | "hunks" | "skipped">;

/** All that goes beyond "the checks pass", the most telling first, for as long as there is time. */
export async function prove(
  bench: Bench,
  request: VerifyRequest,
  checked: readonly Checked[],
  byRunner: ReadonlySet<string>,
): Promise<Proofs> {
  // An inherited criterion already holds at this round's start, so its base lies further back.
  const origin = request.beforeEarlierRounds;
  const inherited = request.claims.filter((claim) => origin && claim.inherited);
  const whole = origin && inherited.length > 0 && (await withEarlierRounds(bench, origin));
  const old = whole && (await proveClaims(await groundOf(whole, checked, byRunner), inherited));

  const ground = await groundOf(bench, checked, byRunner);
  const suites = request.changedTests ? suitesWithChangedTests(ground) : [];
  const own = request.claims.filter((claim) => !inherited.includes(claim));
  const { proofs: fresh, found } = await proveClaims(ground, own, suites);

  const proofs = [...failingProofs(checked), ...(old ? old.proofs : []), ...fresh];
  const late = proofs.filter(({ outOfTime }) => outOfTime).flatMap((it) => it.criteria);
  const { hunks, skipped } = bench.verifier.config.proof.hunks
    ? await findUnnoticedHunks(bench, focusedTests(bench, checked, byRunner))
    : {};

  return {
    proofs,
    changedTests: request.changedTests ? await changedTestsOf(ground, suites, found) : undefined,
    hunks,
    skipped: [
      ...(late.length > 0 ? [`The proof of ${late.join(", ")}: ${OUT_OF_TIME}.`] : []),
      ...(skipped ? [skipped] : []),
    ],
  };
}

async function changedTestsOf(
  ground: Ground,
  suites: readonly Checked[],
  found: ReadonlyMap<Checked, Contrast>,
): Promise<ChangedTest[]> {
  const { bench } = ground;
  const idle = await idleFiles(bench, bench.commit);
  const judged = await judgeChangedTests(ground, suites, found);
  const tests = judged.filter(({ name }) => !idle.has(name));

  return confirmEitherWay(bench, tests, suites);
}

/** Where no proof is tried, for `reason`. */
export function withoutProof(checked: readonly Checked[], reason: string): Proof[] {
  const passing = checked.filter(
    ({ result }) => result.criteria.length && result.verdict === "passed",
  );

  return [
    ...failingProofs(checked),
    ...passing.map(
      ({ result: { criteria } }): Proof => ({
        criteria,
        verdict: "not_checked",
        reason,
        tests: [],
      }),
    ),
  ];
}

function failingProofs(checked: readonly Checked[]): Proof[] {
  return checked
    .filter(({ result }) => result.criteria.length > 0 && result.verdict !== "passed")
    .map(({ result: { criteria } }) => ({ criteria, verdict: "failing", tests: [] }));
}

/** The criteria's tests and the changed test files or, with neither, the project's tests. */
function focusedTests(
  { verifier, changes, roles }: Bench,
  checked: readonly Checked[],
  byRunner: ReadonlySet<string>,
): string[] {
  const results = checked.map(({ result }) => result);
  const deleted = changes.filter(({ status }) => status === "deleted").map(({ path }) => path);
  const changed = pathsWith(roles, "test").filter((path) => !deleted.includes(path));

  const focused = new Set([
    ...results
      .filter(({ criteria, verdict }) => criteria.length > 0 && verdict === "passed")
      .map(({ after }) => after.command)
      .filter((command) => byRunner.has(command)),
    ...verifier.project.focusedCommands(changed),
  ]);
  if (focused.size > 0) return [...focused];

  return results
    .filter(({ role, after }) => role === "check" && after.totals)
    .map(({ after }) => after.command);
}
