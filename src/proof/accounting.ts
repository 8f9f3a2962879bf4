// Each test that passed on the base passes on the change, or a finding says what became of it.
import type { CommandRecord, Finding } from "../domain/evidence.js";
import { compareLedgers, entriesThat, type LedgerEntry } from "../domain/ledger.js";
import { isDocumentationTest } from "../ecosystems/inline-tests.js";
import { count, listSome } from "../text/words.js";
import { type BaseTests, hasTests, runBaseTests, type Suite } from "./base-tests.js";
import type { Baseline } from "./baseline.js";
import { type Bench, OUT_OF_TIME, withEarlierRounds } from "./bench.js";
import type { Checked } from "./checks.js";
import { areAskedFor, editsOfTests } from "./findings.js";
import type { Weakening } from "./guard/weakenings.js";
import { idleFiles } from "./idle-files.js";
import { countOf, type Missing, missingTests } from "./missing-tests.js";
import { holdsTests, readTestFiles, type TestFiles } from "./test-origin.js";

const MOST_NAMED = 20;
const TAKES_A_TEST = /^(?:deleted_test|skipped_test|focused_test|expected_failure)$/;

export interface Account {
  findings: Finding[];
  /** Why the change is not verified. */
  reasons: string[];
  brokenBaseTests?: string[];
  failedBaseRuns?: CommandRecord[];
}

export async function accountForTests(
  bench: Bench,
  baseline: Baseline,
  checked: readonly Checked[],
  weakenings: readonly Weakening[],
): Promise<Account> {
  const suites = suitesOf(checked, await idleFiles(bench, bench.base));
  const explanation = await explain(bench, suites);
  if (!explanation) {
    return {
      findings: [],
      reasons: [`The base's tests did not run on the new code: ${OUT_OF_TIME}.`],
    };
  }

  const { broken, helped, failedRuns, files, unexplained } = explanation;
  const findings = [
    ...brokenFinding(broken, weakenings),
    ...helpedFinding(bench, helped, weakenings),
    ...suites.flatMap((suite) =>
      removedByEdits(suite, without(suite.missing, unexplained.get(suite)), files, weakenings),
    ),
  ];
  const reasons: string[] = [];

  for (const suite of await stillLost(bench, baseline, unexplained)) {
    const loss = `"${suite.seen.record.command}" no longer runs ${count(countOf(suite.missing), "test")}`;

    findings.push(
      lost(
        `${loss}, and no edit to a test explains that${names(suite.missing)}.`,
        suite.missing,
        false,
      ),
    );
    reasons.push(`${loss}.`);
  }
  return { findings, reasons, brokenBaseTests: broken, failedBaseRuns: failedRuns };
}

/** The checks that run tests or, if Forge recognises no runner, all of them. */
function suitesOf(checked: readonly Checked[], idle: ReadonlySet<string>): Suite[] {
  const checks = checked.flatMap(({ base, ...rest }) =>
    base && /^(?:check|step)$/.test(rest.result.role) && !rest.hasSteps ? { ...rest, base } : [],
  );
  const recognised = checks.filter(({ base, seen }) => [base.ledger, seen.ledger].some(hasTests));

  return (recognised.length > 0 ? recognised : checks).map((one) => {
    const { named, unnamed } = missingTests(one.base.ledger, one.seen.ledger);
    const elsewhere = named.length > 0 ? passedElsewhere(checked, one) : new Set();
    const missed = named.filter(({ id }) => !elsewhere.has(id) && !idle.has(id));
    return { ...one, missing: { named: missed, unnamed } };
  });
}

/** A test may move to another check. Where the check is redefined, the report says so already. */
function passedElsewhere(checked: readonly Checked[], { seen }: Checked): Set<string> {
  const tests = checked.flatMap(({ result, seen: { ledger } }) => {
    const passed = entriesThat("passed", ledger);
    if (result.role === "original" && result.after.command === seen.record.command) return passed;

    return result.role === "check" ? passed.filter(({ file }) => file) : [];
  });
  return new Set(tests.map(({ id }) => id));
}

interface Explanation extends Pick<BaseTests, "broken" | "helped" | "failedRuns"> {
  /** The base's version of the changed files that hold tests. */
  files: TestFiles;
  unexplained: Map<Suite, Missing>;
}

/** An edit explains a test's absence if the test comes back, or breaks, when the edit is undone. */
async function explain(bench: Bench, suites: readonly Suite[]): Promise<Explanation | undefined> {
  const undone = await runBaseTests(bench, suites);
  if (!undone) return undefined;

  const edited = [...bench.roles].filter(([path, role]) => role === "test" || holdsTests(path));
  const { history } = bench.verifier.workspace;
  const files = await readTestFiles(history, bench.base, [...new Map(edited).keys()]);
  const breaks = undone.broken.length > 0;

  // An example in a comment goes with its comment, and has no version that could be put back.
  const isExplained = (test: LedgerEntry): boolean =>
    (breaks || isDocumentationTest(test.name)) && files.fileOf(test) !== undefined;

  const unexplained = new Map<Suite, Missing>();
  for (const [suite, { named, unnamed }] of undone.missing) {
    const still = new Set(named.map(({ id }) => id));

    unexplained.set(suite, {
      named: suite.missing.named.filter((test) => still.has(test.id) && !isExplained(test)),
      unnamed: breaks ? 0 : Math.min(unnamed, suite.missing.unnamed),
    });
  }
  return { ...undone, files, unexplained };
}

/** Leaves out what an earlier round took away, and what does not pass by one name in every run. */
async function stillLost(
  bench: Bench,
  baseline: Baseline,
  unexplained: ReadonlyMap<Suite, Missing>,
): Promise<Suite[]> {
  let suites = withMissing(unexplained);

  if (suites.length > 0 && bench.base !== bench.origin) {
    const earlier = await explain(await withEarlierRounds(bench, bench.origin), suites);
    if (earlier) suites = withMissing(earlier.unexplained);
  }

  const steady = new Map<Suite, Missing>();
  for (const suite of suites) {
    const again = await baseline.again(suite.seen.record.command, suite.earlier);
    const { ledger } = baseline.comparable(again, suite.seen.ledger);
    const ran = new Set(
      ledger.entries.flatMap(({ id, result }) => (result === "skipped" ? [] : id)),
    );

    const named = suite.missing.named.filter(({ id }) => ran.has(id));
    steady.set(suite, { ...suite.missing, named });
  }
  return withMissing(steady);
}

function withMissing(found: ReadonlyMap<Suite, Missing>): Suite[] {
  return [...found].flatMap(([suite, missing]) => (countOf(missing) ? { ...suite, missing } : []));
}

function without(all: Missing, some: Missing = { named: [], unnamed: 0 }): Missing {
  const ids = new Set(some.named.map(({ id }) => id));
  return { named: all.named.filter(({ id }) => !ids.has(id)), unnamed: all.unnamed - some.unnamed };
}

/** Those that the guard has not reported. Where as many new tests take their place, a remark. */
function removedByEdits(
  { base, seen }: Suite,
  removed: Missing,
  files: TestFiles,
  weakenings: readonly Weakening[],
): Finding[] {
  const reported = weakenings.filter(({ kind, remark }) => !remark && TAKES_A_TEST.test(kind));
  const paths = new Set<string | undefined>(reported.map(({ path }) => path));

  const named = removed.named.filter((test) => !paths.has(files.fileOf(test)));
  const missing = { named, unnamed: reported.length > 0 ? 0 : removed.unnamed };
  if (countOf(missing) === 0) return [];

  const { added } = compareLedgers(base.ledger, seen.ledger);
  const silenced = new Set(entriesThat("skipped", seen.ledger).map(({ id }) => id));
  const areRenamed =
    missing.unnamed === 0 &&
    added.length >= named.length &&
    named.every((test) => !silenced.has(test.id) && files.fileOf(test) !== undefined);

  const tests = count(countOf(missing), "test");
  const message = areRenamed
    ? `The change renames, moves or replaces ${tests}${names(missing)}.`
    : `The change's edits keep ${tests} from running${names(missing)}.`;
  return [lost(message, missing, areRenamed)];
}

function brokenFinding(broken: readonly string[], weakenings: readonly Weakening[]): Finding[] {
  if (broken.length === 0) return [];

  const message = `Tests as the base has them fail against the new code: ${listSome(broken, 10)}.`;
  return [{ kind: "base_test_fails", message, expected: areAskedFor(editsOfTests(weakenings)) }];
}

/** The guard reads an edit to a test. What an edit to a helper gives away, only a person can tell. */
function helpedFinding(
  { changes, roles }: Bench,
  helped: readonly string[] = [],
  weakenings: readonly Weakening[],
): Finding[] {
  if (helped.length === 0 || editsOfTests(weakenings).length > 0) return [];

  const remark = !changes.some(
    ({ path, status }) => status === "modified" && roles.get(path) === "test" && !holdsTests(path),
  );
  const message = `Tests that failed on the base pass only with the change's edits to tests or their helpers: ${listSome(helped, 10)}.`;
  return [{ kind: "base_test_fails", message, remark, expected: false }];
}

function lost(message: string, { named }: Missing, remark: boolean): Finding {
  const [path, ...others] = new Set(named.map(({ file }) => file));
  const place = others.length === 0 && path && { path };

  return { kind: "lost_test", ...place, message, remark, expected: false };
}

function names({ named }: Missing): string {
  const ids = named.map(({ id }) => id);
  return ids.length > 0 ? `: ${listSome(ids, MOST_NAMED)}` : "";
}
