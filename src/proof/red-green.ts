// What a command's runs with and without the change's product code show.
import type { CommandRecord } from "../domain/evidence.js";
import { countsOf, entriesThat, type Ledger, type LedgerEntry } from "../domain/ledger.js";
import { isInlineTestOf } from "../ecosystems/inline-tests.js";
import type { Observation } from "../project/command.js";
import { ecosystemOf } from "../project/manifests.js";
import { type Bench, OUT_OF_TIME } from "./bench.js";
import { compareFailures, measuredOf } from "./failures.js";
import { onlyMovesProduct } from "./moves.js";
import { runOnPlainBase } from "./plain-base.js";
import { pathsWith } from "./roles.js";
import { mayDiffer, newSourceWithTests, type Probe, type Runs, runSides } from "./sides.js";
import { holdsTests, readTestFiles } from "./test-origin.js";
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

export interface PassedProbe extends Probe {
  /** Its run among the checks. Only a test that passed there too is proof. */
  after: Observation;
}

/** `history` runs on both sides, between the build and the commands. */
export async function contrast(
  bench: Bench,
  probes: readonly PassedProbe[],
  history: readonly string[],
): Promise<Map<PassedProbe, Contrast>> {
  if (probes.length === 0) return new Map();
  if (!bench.hasTime()) return new Map(probes.map((it) => [it, tooLate("not_checked")]));

  const sides = await runSides(bench, probes, history);
  const contrasts = new Map<PassedProbe, Contrast>();

  for (const probe of probes) {
    const runs = sides.get(probe.command) ?? {};
    const reading = read(bench, probe, runs);
    const isProof = reading.verdict === "proven";

    const final = isProof ? await confirm(bench, probe, reading, runs.redAgain) : reading;
    contrasts.set(probe, { ...final, before: runs.red?.record, red: runs.red?.ledger });
  }
  return withoutFalseReds(bench, contrasts, history);
}

/**
 * Old code can fail under new settings alone, as when a manifest names a file that has moved. So a
 * test that passes on the base itself was not red, and neither does a move mend one.
 */
async function withoutFalseReds(
  bench: Bench,
  contrasts: Map<PassedProbe, Contrast>,
  history: readonly string[],
): Promise<Map<PassedProbe, Contrast>> {
  const { roles, verifier } = bench;
  const reds = [...contrasts].filter(([, it]) => /^(?:proven|new_code)$/.test(it.verdict));
  if (reds.length === 0) return contrasts;

  const commands = [...new Set(reds.map(([{ command }]) => command))];
  const onBase =
    pathsWith(roles, "settings", "runner").length > 0 &&
    (await runOnPlainBase(bench, pathsWith(roles, "test", "docs"), commands, history));
  const isMove = await onlyMovesProduct(verifier.workspace.history, bench);

  for (const [probe, found] of reds) {
    const left = onBase ? withoutPassing(found, onBase.get(probe.command)) : found;
    const reason = "the change only moves product code, which mends nothing";

    const isVoid = isMove && left.verdict === "proven";
    contrasts.set(probe, isVoid ? { ...left, ...inconclusive(reason), mended: [] } : left);
  }
  return contrasts;
}

function withoutPassing(found: Contrast, onBase: Observation | undefined): Contrast {
  if (!onBase) return tooLate("inconclusive");

  const { record, ledger } = onBase;
  const passing = entriesThat("passed", ledger);
  const passed = new Set(passing.map(({ id }) => id));
  const isCounted = record.status === "passed" && ledger.unnamed.passed > 0;
  const isRed = ({ id }: LedgerEntry): boolean => !isCounted && !passed.has(id);

  const [mended, unloadable] = [found.mended?.filter(isRed), found.unloadable?.filter(isRed)];
  const namesNone = !found.mended?.length && !found.unloadable?.length;
  if (namesNone && !isCounted) return found;
  if (!mended?.length && !unloadable?.length) {
    return { verdict: "passes_either_way", before: record, red: ledger };
  }

  const red = found.red && {
    ...found.red,
    entries: [...found.red.entries.filter(isRed), ...passing],
  };
  return { ...found, verdict: mended?.length ? "proven" : "new_code", mended, unloadable, red };
}

function read(bench: Bench, probe: PassedProbe, runs: Runs): Contrast {
  const { red: before, green: after, brokenBuild } = runs;
  if (!before) return tooLate("not_checked");

  const failed = before.record.status === "failed";
  if (!probe.byRunner && failed) {
    return inconclusive("the command is neither a test runner's nor one that the base defines");
  }
  if (!probe.byRunner || !mayDiffer(bench, before)) return compareRuns(before, probe.after);

  if (!isFinished(after)) return tooLate("inconclusive");
  if (after.record.status !== "passed" && !failsAlike(probe, after)) {
    return { ...inconclusive("its results vary"), needsMore: true };
  }

  if (failed && lacksDependency(bench, brokenBuild ?? before)) {
    return inconclusive("a dependency is missing without the change");
  }

  // Tests inside a new source file have no place on the red side, so there they never ran.
  const absent = onlyIn(after.ledger, before.ledger);
  const inNewSource = absent.filter(({ name }) =>
    newSourceWithTests(bench).some((path) => isInlineTestOf(path, name)),
  );
  if (!failed && inNewSource.length > 0) return { verdict: "new_code", unloadable: inNewSource };

  if (brokenBuild && failed) {
    // Without a build, a test fails whatever it asserts.
    return countsOf(after.ledger).passed > 0 && lacksCode(brokenBuild)
      ? { verdict: "new_code", unloadable: absent }
      : inconclusive("the build fails without the change");
  }
  return compareRuns(before, after);
}

/** A suite with an old failure still tells its other tests apart. */
function failsAlike({ command, after }: PassedProbe, green: Observation): boolean {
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

/**
 * A test that fails at random would be red and then green once in four tries, so it must be red
 * twice. It has been green twice already: among the checks, and on the green side.
 */
async function confirm(
  bench: Bench,
  { command, after }: PassedProbe,
  reading: Reading,
  again: Observation | undefined,
): Promise<Reading> {
  const traced = await fromTestFiles(bench, reading.mended ?? []);
  if (traced.length === 0) return inconclusive("the failing test is in no test file");
  if (!isFinished(again)) return tooLate("inconclusive");

  const failed = new Set(entriesThat("failed", again.ledger).map(({ id }) => id));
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

function isFinished(run: Observation | undefined): run is Observation {
  return run !== undefined && run.record.status !== "timed_out";
}

function tooLate(verdict: "not_checked" | "inconclusive"): Reading {
  return { verdict, reason: OUT_OF_TIME, outOfTime: true };
}
