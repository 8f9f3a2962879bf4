// What each command shows about the change, with as few runs as will settle it.
import { entriesThat, type LedgerEntry } from "../domain/ledger.js";
import { mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import { focusedOn } from "./base-tests.js";
import type { Bench } from "./bench.js";
import type { Checked } from "./checks.js";
import { type Contrast, contrast, type PassedProbe } from "./red-green.js";
import { isNamedAsTest, pathsWith } from "./roles.js";
import { readTestFiles, type TestFiles } from "./test-origin.js";
import { inconclusive } from "./verdict.js";

/** What the project's checks have shown, for all claims to draw on. */
export interface Ground {
  bench: Bench;
  checked: readonly Checked[];
  /** The commands that are a test runner's or the project's own. */
  byRunner: ReadonlySet<string>;
  /** The changed files that hold tests, as the change has them. */
  changedFiles: TestFiles;
  /** Whether the test passed before any of the work. */
  passedBefore(test: LedgerEntry): boolean;
}

export async function groundOf(
  bench: Bench,
  checked: readonly Checked[],
  byRunner: ReadonlySet<string>,
): Promise<Ground> {
  const { history } = bench.verifier.workspace;
  const paths = [...bench.roles].filter(
    ([path, role]) => role === "test" || mayHoldInlineTests(path),
  );
  const changedFiles = await readTestFiles(history, bench.commit, [...new Map(paths).keys()]);

  const passed = checked.flatMap(({ base }) => (base ? entriesThat("passed", base.ledger) : []));
  const ids = new Set(passed.map(({ id }) => id));
  const names = new Set(passed.filter(({ file }) => !file).map(({ name }) => name));
  const passedBefore = ({ id, name }: LedgerEntry): boolean => ids.has(id) || names.has(name);

  return { bench, checked, byRunner, changedFiles, passedBefore };
}

/** Each of `wanted` has passed with the change. */
export async function examine(
  ground: Ground,
  wanted: readonly Checked[],
): Promise<Map<Checked, Contrast>> {
  const { bench, checked } = ground;
  const found = new Map<Checked, Contrast>();

  for (const one of wanted) {
    const known = knownAlready(ground, one);
    if (known) found.set(one, known);
  }

  const probeOf = ({ seen }: Checked): PassedProbe => {
    const { command } = seen.record;
    return { command, after: seen, byRunner: ground.byRunner.has(command) };
  };

  async function probe(probes: Map<Checked, PassedProbe>, history: string[] = []): Promise<void> {
    const contrasts = await contrast(bench, [...probes.values()], history);

    for (const [one, it] of probes) {
      const result = contrasts.get(it);
      if (result) found.set(one, result);
    }
  }

  const open = wanted.filter((one) => !found.has(one));
  const narrowed = new Map(open.map((one) => [one, narrowerCommand(ground, one)]));
  await probe(each(open, (one) => ({ ...probeOf(one), ...narrowed.get(one) })));

  const unsettled = open.filter((one) => narrowed.get(one) && !settles(one, found.get(one)));
  await probe(each(unsettled, probeOf));

  // A command may need what a check leaves behind, such as the output of a `pretest` script.
  const checks = checked.filter(({ result }) => result.role === "check");
  const needy = open.filter((one) => found.get(one)?.needsMore);
  await probe(
    each(needy, probeOf),
    checks.map(({ seen }) => seen.record.command),
  );

  return found;
}

function each(all: Checked[], probeOf: (one: Checked) => PassedProbe): Map<Checked, PassedProbe> {
  return new Map(all.map((one) => [one, probeOf(one)]));
}

function knownAlready(ground: Ground, { result, seen, base }: Checked): Contrast | undefined {
  const { bench, changedFiles, passedBefore } = ground;
  if (result.flaky) return inconclusive("its results vary");
  if (bench.conflicts.length > 0) {
    return { verdict: "not_checked", reason: "the base has merge conflicts" };
  }
  if (pathsWith(bench.roles, "product").length === 0) {
    return { verdict: "passes_either_way", before: seen.record };
  }

  // Tests that the change leaves alone have run without it already, among the base's checks.
  const passed = entriesThat("passed", seen.ledger);
  const areLeftAlone =
    bench.base === bench.origin &&
    pathsWith(bench.roles, "test", "runner").every(isNamedAsTest) &&
    passed.length > 0 &&
    seen.ledger.unnamed.passed === 0 &&
    passed.every((test) => passedBefore(test) && !changedFiles.fileOf(test));

  return areLeftAlone ? { verdict: "passes_either_way", before: base?.record } : undefined;
}

/** Of a whole suite that passes on the base, only the changed files can tell the sides apart. */
function narrowerCommand(
  { bench }: Ground,
  { base, seen }: Checked,
): { command: string } | undefined {
  if (base?.record.status !== "passed" || seen.ledger.unnamed.passed > 0) return undefined;

  const command = changedTestsCommand(bench);
  return command === undefined ? undefined : { command };
}

/** One command that runs all the tests that the change touches, if there is one. */
export function changedTestsCommand(bench: Bench): string | undefined {
  if (bench.base !== bench.origin) return undefined;

  const present = bench.changes
    .filter(({ status }) => status !== "deleted")
    .map(({ path }) => path);
  const tests = pathsWith(bench.roles, "test", "runner").filter((path) => present.includes(path));
  const [command, ...others] = focusedOn(bench, tests);

  const hasInlineTests = pathsWith(bench.roles, "product").some(mayHoldInlineTests);
  return others.length === 0 && !hasInlineTests ? command : undefined;
}

/** Whether the narrower command's result speaks of the suite's own tests. */
function settles({ seen }: Checked, found: Contrast | undefined): boolean {
  if (found?.verdict !== "new_code") {
    return found?.verdict === "proven" || found?.verdict === "passes_either_way";
  }

  const passed = new Set(entriesThat("passed", seen.ledger).map(({ id }) => id));
  return (found.unloadable ?? []).some(({ id }) => passed.has(id));
}
