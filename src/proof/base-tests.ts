// Runs the tests as the base has them against the new code.
import type { CommandRecord } from "../domain/evidence.js";
import { compareLedgers, countsOf, entriesThat, type Ledger } from "../domain/ledger.js";
import type { Observation } from "../project/command.js";
import type { Checkout } from "../workspace/workspace.js";
import { type Bench, build } from "./bench.js";
import type { Checked } from "./checks.js";
import { brokenSince, compareFailures, measuredOf } from "./failures.js";
import { followMoves } from "./follow-moves.js";
import { listedTests, withoutBlanks } from "./listed-tests.js";
import { countOf, type Missing, missingTests } from "./missing-tests.js";
import type { BaseRun } from "./parts.js";
import { reachesOtherTests } from "./reach.js";
import { isNamedAsTest, pathsWith } from "./roles.js";
import { inSwappedCheckout, type Swap, swapTests } from "./test-swap.js";

/** One of the project's checks that runs tests. */
export interface Suite extends Checked {
  base: BaseRun;
  /** What passed on the base, and did not run on the change. */
  missing: Missing;
}

export interface BaseTests {
  /** Those that fail against the new code, and did not before. */
  broken: string[];
  /** Those that failed before, and pass only as the change edits them or their helpers. */
  helped?: string[];
  /** The runs in which they failed. */
  failedRuns?: CommandRecord[];
  /** What is still missing of each suite, when the tests are the base's. */
  missing: ReadonlyMap<Suite, Missing>;
}

/** Only as far as the change can have made a difference. Undefined when time runs out. */
export async function runBaseTests(
  bench: Bench,
  suites: readonly Suite[],
): Promise<BaseTests | undefined> {
  const untouched = { broken: [], missing: new Map(suites.map((it) => [it, it.missing])) };
  const taken = pathsWith(bench.roles, "test", "runner");

  // A conflicted file has no version of the base that could run.
  if (suites.length === 0 || bench.conflicts.some((it) => taken.includes(it))) return untouched;

  const swap = await withBaseTests(bench);
  const edited = editedTests(bench, swap);
  const isAnyLost = suites.some(({ missing }) => countOf(missing) > 0);
  const isReaching = await reachesOtherTests(bench, suites);
  if (edited.length === 0 && !isReaching && !(isAnyLost && taken.length > 0)) return untouched;

  // With nothing but tests changed, the base's version of them has just run on this very code.
  if (swap.tree === bench.base && swap.inline.size === 0 && bench.base === bench.origin) {
    const helped = suites.flatMap(({ base, seen }) => mendedSince(base.ledger, seen.ledger));
    return { broken: [], helped, missing: new Map() };
  }
  if (!bench.hasTime()) return undefined;

  return !isReaching && (await passAlone(bench, swap, edited, suites))
    ? { broken: [], missing: new Map() }
    : runSuites(bench, swap, suites);
}

/** A new test file has no old version to run. A new file that the runner loads unasked counts. */
function editedTests({ changes, roles }: Bench, { inline }: Swap): string[] {
  const files = changes.filter(({ path, status }) => {
    const role = roles.get(path);
    return role === "runner" || (role === "test" && status !== "added");
  });
  return [...new Set([...files.map(({ path }) => path), ...inline.keys()])];
}

/** Whether running just the edited files settles it, as it does for most changes. */
async function passAlone(
  bench: Bench,
  swap: Swap,
  edited: readonly string[],
  suites: readonly Suite[],
): Promise<boolean> {
  if (suites.some(({ missing }) => missing.unnamed > 0)) return false;

  const passed = await passingAlone(bench, swap, edited);
  return !!passed && suites.every(({ missing }) => missing.named.every(({ id }) => passed.has(id)));
}

/** Runs what `runBaseTests` needs for most changes, which it can before the checks have run. */
export async function startBaseTests(bench: Bench): Promise<void> {
  const swap = await withBaseTests(bench);
  await passingAlone(bench, swap, editedTests(bench, swap));
}

async function withBaseTests(bench: Bench): Promise<Swap> {
  const { texts, carried } = await followMoves(bench);
  const taken = pathsWith(bench.roles, "test", "runner").filter((it) => !carried.includes(it));
  const swap = await swapTests(bench, { code: bench.commit, tests: bench.base }, taken);

  return {
    ...swap,
    inline: new Map([...swap.inline, ...texts]),
    standIns: await listedTests(bench),
  };
}

/** The ids of the files' tests. Undefined unless the files can run alone, and pass. */
async function passingAlone(
  bench: Bench,
  swap: Swap,
  paths: readonly string[],
): Promise<Set<string> | undefined> {
  const commands = focusedOn(bench, paths);
  if (commands.length === 0) return undefined;

  async function runAll(checkout: Checkout): Promise<Set<string> | undefined> {
    await build(bench, checkout);
    const passed = new Set<string>();

    for (const command of commands) {
      const run = await bench.run(checkout, command);
      if (run?.record.status !== "passed" || countsOf(run.ledger).passed === 0) return undefined;

      for (const { id } of entriesThat("passed", run.ledger)) passed.add(id);
    }
    return passed;
  }

  const place = ["base's tests", bench.base];
  return bench.once(place, commands, () => inSwappedCheckout(bench, swap, runAll));
}

/** The commands for just these files. Empty if any of them is more than a file of tests. */
export function focusedOn({ verifier, roles }: Bench, paths: readonly string[]): string[] {
  const { focusedCommands } = verifier.project;
  const standsAlone = (path: string): boolean =>
    roles.get(path) === "test" && isNamedAsTest(path) && focusedCommands([path]).length > 0;

  return paths.every(standsAlone) ? focusedCommands(paths) : [];
}

function runSuites(
  bench: Bench,
  swap: Swap,
  suites: readonly Suite[],
): Promise<BaseTests | undefined> {
  return inSwappedCheckout(bench, swap, async (checkout) => {
    const broken = new Set<string>();
    const helped = new Set<string>();
    const missing = new Map<Suite, Missing>();
    const failedRuns: CommandRecord[] = [];
    let ran = 0;

    for (const suite of suites) {
      for (const earlier of suite.earlier.slice(ran)) await bench.run(checkout, earlier);
      ran = suite.earlier.length + 1;

      const { command } = suite.seen.record;
      const again = async () => withoutBlanks(await bench.run(checkout, command), suite, swap);
      const first = await again();
      const run = first && failures(suite, first).length ? await again() : first;
      if (!run || run.record.status === "timed_out") return undefined;

      const names = failures(suite, run);
      for (const name of names) broken.add(name);
      if (names.length > 0) failedRuns.push(run.record);
      for (const id of mendedSince(run.ledger, suite.seen.ledger))
        if (!broken.has(id)) helped.add(id);
      missing.set(suite, missingTests(suite.base.ledger, run.ledger));
    }
    return { broken: [...broken], helped: [...helped], failedRuns, missing };
  });
}

/** A run in which every test passes breaks none, though it may miss a threshold of coverage. */
function failures({ base, seen }: Suite, run: Observation): string[] {
  const { command, status } = run.record;
  const named = brokenSince(base.ledger, run.ledger);
  if (named.length > 0 || status === "passed") return named;

  const isComplete =
    hasTests(run.ledger) &&
    run.ledger.unnamed.failed <= base.ledger.unnamed.failed &&
    countOf(missingTests(base.ledger, run.ledger)) <=
      countOf(missingTests(base.ledger, seen.ledger));

  return isComplete || compareFailures(base, measuredOf(run)) === "same" ? [] : [command];
}

function mendedSince(before: Ledger, after: Ledger): string[] {
  return compareLedgers(before, after).mended.map(({ id }) => id);
}

export function hasTests(ledger: Ledger): boolean {
  const { passed, failed } = countsOf(ledger);
  return passed + failed > 0;
}
