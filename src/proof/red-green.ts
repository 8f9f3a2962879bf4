// Runs commands with and without the change's product code, on two sides with the same history.
import type { CommandRecord } from "../domain/evidence.js";
import { countsOf, entriesThat, type Ledger, type LedgerEntry } from "../domain/ledger.js";
import { isInlineTestOf, mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import type { Observation } from "../project/command.js";
import { ecosystemOf } from "../project/manifests.js";
import type { Checkout } from "../workspace/workspace.js";
import { type Bench, build, inFreshCheckout, OUT_OF_TIME } from "./bench.js";
import { compareFailures, measuredOf } from "./failures.js";
import { pathsWith } from "./roles.js";
import { holdsTests, readTestFiles } from "./test-origin.js";
import { inSwappedCheckout, swapTests } from "./test-swap.js";
import { compareRuns, inconclusive, lacksCode, onlyIn, type Reading } from "./verdict.js";

const MOST_TESTS = 200;

export interface Contrast extends Reading {
  /** The run without the change's product code. */
  before?: CommandRecord;
  /** The tests of that run. */
  red?: Ledger;
  /** The command passed among the checks, and does not with this history. */
  needsMore?: boolean;
}

export interface Attempt {
  command: string;
  /** Whether the command is a test runner's or the project's own. No other can be proof. */
  byRunner: boolean;
  /** Its run among the checks. Only a test that passed there too is proof. */
  after: Observation;
}

interface Side {
  runs: Map<Attempt, Observation | undefined>;
  /** The step of the build that fails. */
  brokenBuild: Observation | undefined;
}

/**
 * Both sides are fresh, and run the build, then `history`, then the commands. The red side is the
 * change with its product code undone. A side runs only as far as something hangs on it.
 */
export async function contrast(
  bench: Bench,
  attempts: readonly Attempt[],
  history: readonly string[],
): Promise<Map<Attempt, Contrast>> {
  if (attempts.length === 0) return new Map();
  if (!bench.hasTime()) return new Map(attempts.map((it) => [it, tooLate("not_checked")]));

  const taken = pathsWith(bench.roles, "test", "runner", "docs", "settings");
  const swap = await swapTests(bench, { code: bench.base, tests: bench.commit }, taken);
  const ordered = attempts.toSorted((one, other) => Number(other.byRunner) - Number(one.byRunner));

  return inSwappedCheckout(bench, swap, async (checkout) => {
    const red = await runSide(bench, checkout, history, ordered);

    const last = ordered.findLastIndex((it) => it.byRunner && mayDiffer(bench, red.runs.get(it)));
    const green =
      last < 0
        ? undefined
        : await inFreshCheckout(bench.verifier, bench.commit, (fresh) =>
            runSide(bench, fresh, history, ordered.slice(0, last + 1)),
          );

    const contrasts = new Map<Attempt, Contrast>();
    for (const attempt of ordered) {
      const reading = read(bench, attempt, red, green);
      const isProof = reading.verdict === "proven";

      const final = isProof ? await confirm(bench, checkout, attempt, reading) : reading;
      const run = red.runs.get(attempt);
      contrasts.set(attempt, { ...final, before: run?.record, red: run?.ledger });
    }
    return contrasts;
  });
}

async function runSide(
  bench: Bench,
  checkout: Checkout,
  history: readonly string[],
  attempts: readonly Attempt[],
): Promise<Side> {
  const side: Side = { brokenBuild: await build(bench, checkout), runs: new Map() };

  for (const command of history) await bench.run(checkout, command);
  for (const attempt of attempts)
    side.runs.set(attempt, await bench.run(checkout, attempt.command));
  return side;
}

function mayDiffer(bench: Bench, before: Observation | undefined): boolean {
  return before?.record.status === "failed" || (!!before && newSourceWithTests(bench).length > 0);
}

function read(bench: Bench, attempt: Attempt, red: Side, green: Side | undefined): Contrast {
  const before = red.runs.get(attempt);
  if (!before) return tooLate("not_checked");

  const failed = before.record.status === "failed";
  if (!attempt.byRunner && failed) {
    return inconclusive("the command is neither a test runner's nor the project's own");
  }
  if (!attempt.byRunner || !mayDiffer(bench, before)) return compareRuns(before, attempt.after);

  const after = green?.runs.get(attempt);
  if (!after || !bench.hasTime()) return tooLate("inconclusive");
  if (after.record.status !== "passed" && !failsAlike(attempt, after)) {
    return { ...inconclusive("its results vary"), needsMore: true };
  }

  if (failed && lacksDependency(bench, red.brokenBuild ?? before)) {
    return inconclusive("a dependency is missing without the change");
  }

  // Tests inside a new source file have no place on the red side, so there they never ran.
  const absent = onlyIn(after.ledger, before.ledger);
  const inNewSource = absent.filter(({ name }) =>
    newSourceWithTests(bench).some((path) => isInlineTestOf(path, name)),
  );
  if (!failed && inNewSource.length > 0) return { verdict: "new_code", unloadable: inNewSource };

  if (red.brokenBuild && failed) {
    // Without a build, a test fails whatever it asserts.
    return countsOf(after.ledger).passed > 0 && lacksCode(red.brokenBuild)
      ? { verdict: "new_code", unloadable: absent }
      : inconclusive("the build fails without the change");
  }
  return compareRuns(before, after);
}

/** A suite with an old failure still tells its other tests apart. */
function failsAlike({ command, after }: Attempt, green: Observation): boolean {
  return (
    command === after.record.command &&
    compareFailures(measuredOf(after), measuredOf(green)) === "same"
  );
}

/** With the manifests unchanged, a module that only the red side lacks is the project's own. */
function lacksDependency({ changes }: Bench, { read }: Observation): boolean {
  return (
    changes.some(({ path }) => ecosystemOf(path)) &&
    read.diagnostics.some(({ kind }) => kind === "missing_dependency")
  );
}

function newSourceWithTests({ changes, roles }: Bench): string[] {
  return changes.flatMap(({ path, status }) =>
    status === "added" && roles.get(path) === "product" && mayHoldInlineTests(path) ? path : [],
  );
}

/**
 * A test that fails at random would be red and then green once in four tries, so it must be red
 * twice. It has been green twice already: among the checks, and on the green side.
 */
async function confirm(
  bench: Bench,
  red: Checkout,
  { command, after }: Attempt,
  reading: Reading,
): Promise<Reading> {
  const traced = await fromTestFiles(bench, reading.mended ?? []);
  if (traced.length === 0) return inconclusive("the failing test is in no test file");

  const before = await bench.run(red, command);
  if (!before || !bench.hasTime()) return tooLate("inconclusive");

  const failed = new Set(entriesThat("failed", before.ledger).map(({ id }) => id));
  const passed = new Set(entriesThat("passed", after.ledger).map(({ id }) => id));
  const onlyCounts = command === after.record.command && after.ledger.unnamed.passed > 0;

  const mended = traced.filter(({ id }) => failed.has(id) && (onlyCounts || passed.has(id)));
  return mended.length > 0 ? { ...reading, mended } : inconclusive("its results vary");
}

/** Those of the tests that can be traced to a file that holds tests, by its path or its text. */
async function fromTestFiles(bench: Bench, tests: LedgerEntry[]): Promise<LedgerEntry[]> {
  const { verifier, commit, roles } = bench;
  const { history } = verifier.workspace;
  const tracked = (await history.listFiles(commit)).map(({ path }) => path);
  const likeliestFirst = [...roles.keys(), ...tracked].filter(holdsTests);

  const files = await readTestFiles(history, commit, [
    ...pathsWith(roles, "test"),
    ...likeliestFirst,
  ]);
  return tests.slice(0, MOST_TESTS).filter((test) => files.fileOf(test));
}

function tooLate(verdict: "not_checked" | "inconclusive"): Reading {
  return { verdict, reason: OUT_OF_TIME, outOfTime: true };
}
