import { posix } from "node:path";
import { isTestPath } from "../../changes/test-path.js";
import type { Proof } from "../../core/evidence.js";
import type { Checkout } from "../../workspace/workspace.js";
import { type Observation, testsThat } from "../command.js";
import { ecosystemOf } from "../environment/manifests.js";
import { type Bench, build, OUT_OF_TIME } from "./bench.js";
import { fromTestFiles } from "./test-origin.js";
import { inSwappedCheckout, swapTests } from "./test-swap.js";
import { compareRuns, inconclusive, lacksCode, type Reading } from "./verdict.js";

/** A criterion's check, as it ran with the change. */
export interface Claim {
  criteria: string[];
  after: Observation;
  /** Whether the command is a test runner's or the project's own. No other can be proof. */
  byRunner: boolean;
  /** It failed once, and passed on a second try. */
  flaky?: boolean;
}

interface Sides {
  base: Checkout;
  head: Checkout;
  /** The step of the build that fails on the base with the change's tests. */
  brokenBuild: Observation | undefined;
}

/** Runs each check, which passed in `head`, on the base plus only the change's tests. */
export async function proveClaims(
  bench: Bench,
  head: Checkout,
  claims: readonly Claim[],
): Promise<Proof[]> {
  if (claims.length === 0) return [];
  if (!bench.hasTime()) return claims.map((claim) => notChecked(claim, OUT_OF_TIME));

  const { recorder, workspace } = bench.verifier;
  const { start } = recorder.state;
  if (start.merge?.conflicts.length && bench.base === start.tree) {
    return claims.map((claim) => notChecked(claim, "the base has merge conflicts"));
  }

  const swap = await swapTests(bench, { code: bench.base, tests: bench.commit });

  if (swap.tree === (await workspace.history.treeOf(bench.commit))) {
    return claims.map((claim) => record(claim, { verdict: "passes_either_way" }, claim.after));
  }

  return inSwappedCheckout(bench, swap, async (base) => {
    const sides = { base, head, brokenBuild: await build(bench, base) };
    const proofs: Proof[] = [];

    for (const claim of claims) proofs.push(await prove(bench, sides, claim));
    return proofs;
  });
}

export function notChecked(claim: Claim, reason: string): Proof {
  return record(claim, { verdict: "not_checked", reason });
}

async function prove(bench: Bench, sides: Sides, claim: Claim): Promise<Proof> {
  const before = await bench.run(sides.base, claim.after.record.command);
  if (!before) return notChecked(claim, OUT_OF_TIME);

  return record(claim, await read(bench, sides, claim, before), before);
}

async function read(
  bench: Bench,
  sides: Sides,
  { after, byRunner, flaky }: Claim,
  before: Observation,
): Promise<Reading> {
  const failed = before.record.status === "failed";
  if (flaky) return inconclusive("its results vary");
  if (!byRunner && failed) {
    return inconclusive("the command is neither a test runner's nor the project's own");
  }

  if (failed && lacksDependency(bench, sides.brokenBuild ?? before)) {
    return inconclusive("a dependency is missing without the change");
  }
  if (byRunner && hasTestsInNewSource(bench, before, after)) return { verdict: "new_code" };

  const reading = compareRuns(before, after);
  if (sides.brokenBuild && failed) {
    // Without a build, a test fails whatever it asserts.
    const isNew = after.record.totals?.passed && lacksCode(sides.brokenBuild);
    return isNew ? { verdict: "new_code" } : inconclusive("the build fails without the change");
  }
  if (reading.verdict !== "proven") return reading;

  const tests = await fromTestFiles(bench, reading.tests);
  if (tests.length === 0) return inconclusive("the failing test is in no test file");

  return confirm(bench, sides, after.record.command, new Set(tests.map(({ id }) => id)));
}

/** With the manifests unchanged, a module that only the base lacks is the project's own. */
function lacksDependency({ changes }: Bench, { read }: Observation): boolean {
  return (
    changes.some(({ path }) => ecosystemOf(path)) &&
    read.diagnostics.some(({ kind }) => kind === "missing_dependency")
  );
}

/** Rust tests inside a new source file have no place on the base, so there they never ran. */
function hasTestsInNewSource({ changes }: Bench, before: Observation, after: Observation): boolean {
  const modules = changes
    .filter(({ path, status }) => status === "added" && path.endsWith(".rs") && !isTestPath(path))
    .map(({ path }) => posix.basename(path.replace(/(?:\/mod)?\.rs$/, "")));
  const onBase = new Set(before.read.tests.map(({ id }) => id));

  return (
    before.record.status === "passed" &&
    testsThat("passed", after.read).some(
      ({ id }) => !onBase.has(id) && id.split(/::| /).some((name) => modules.includes(name)),
    )
  );
}

/** A test that fails at random would be red and then green once in four tries. */
async function confirm(
  bench: Bench,
  { base, head }: Sides,
  command: string,
  ids: ReadonlySet<string>,
): Promise<Reading> {
  const before = await bench.run(base, command);
  const after = before && (await bench.run(head, command));
  if (!before || !after || !bench.hasTime()) return inconclusive(OUT_OF_TIME);

  const again = after.record.status === "passed" ? compareRuns(before, after) : undefined;
  const tests = again?.verdict === "proven" ? again.tests.filter(({ id }) => ids.has(id)) : [];
  return tests.length > 0 ? { verdict: "proven", tests } : inconclusive("its results vary");
}

function record({ criteria }: Claim, reading: Reading, before?: Observation): Proof {
  const tests = reading.verdict === "proven" ? reading.tests.map(({ id }) => id) : [];
  return { ...reading, criteria, tests, before: before?.record };
}
