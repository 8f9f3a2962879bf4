// For a caller without criteria: what each test that the change adds, alters or mends shows.
import type { ChangedTest } from "../domain/evidence.js";
import { compareLedgers, entriesThat, type LedgerEntry, namesEveryTest } from "../domain/ledger.js";
import type { Checked } from "./checks.js";
import { type Declared, declaredTests } from "./declared-tests.js";
import type { Ground } from "./examine.js";
import type { Contrast } from "./red-green.js";
import { isNamedAsTest } from "./roles.js";
import { ownNameOf, readTestFiles } from "./test-origin.js";
import { innermost, stoppedEarly } from "./verdict.js";

const MOST_TESTS = 200;
const ORDER: ChangedTest["verdict"][] = ["proven", "new_code", "inconclusive", "passes_either_way"];

type Verdict = Pick<ChangedTest, "verdict" | "reason">;

/** The project's checks that run a test from a changed file, or pass one that failed before. */
export function suitesWithChangedTests({ checked, changedFiles }: Ground): Checked[] {
  return checked.filter(({ result, seen: { ledger }, base, hasSteps }) => {
    if (!/^(?:check|step|added)$/.test(result.role) || hasSteps) return false;
    if (base && compareLedgers(base.ledger, ledger).mended.length > 0) return true;

    return (
      changedFiles.texts.size > 0 &&
      (ledger.unnamed.passed > 0 || entriesThat("passed", ledger).some(changedFiles.fileOf))
    );
  });
}

export async function judgeChangedTests(
  ground: Ground,
  suites: readonly Checked[],
  found: ReadonlyMap<Checked, Contrast>,
): Promise<ChangedTest[]> {
  const { bench, changedFiles } = ground;
  const { history } = bench.verifier.workspace;
  const old = await readTestFiles(history, bench.base, [...changedFiles.texts.keys()]);
  const declared = new Map<string, Declared>();

  for (const [path, text] of changedFiles.texts) {
    declared.set(path, await declaredTests(path, old.texts.get(path), text));
  }

  // Several checks can run one test, and the most telling of them counts.
  const judged = suites
    .flatMap((suite) => {
      const contrast = found.get(suite);
      return contrast ? judgeSuite(ground, suite, contrast, declared) : [];
    })
    .concat(notRun(ground, declared))
    .sort((one, other) => ORDER.indexOf(one.verdict) - ORDER.indexOf(other.verdict));

  const seen = new Set<string>();
  return judged
    .filter(({ id }) => !seen.has(id) && seen.add(id))
    .map(({ id: _, ...test }) => test)
    .slice(0, MOST_TESTS);
}

type Judged = ChangedTest & { id: string };

function judgeSuite(
  { changedFiles, passedBefore }: Ground,
  { seen }: Checked,
  contrast: Contrast,
  declared: ReadonlyMap<string, Declared>,
): Judged[] {
  const mended = new Set(contrast.mended?.map(({ id }) => id));
  const passed = innermost([...(contrast.mended ?? []), ...entriesThat("passed", seen.ledger)]);
  const verdictOf = verdictsIn(contrast);

  const tests = passed.flatMap((test) => {
    const path = changedFiles.fileOf(test);
    const isNews = mended.has(test.id) || (!!path && !passedBefore(test));
    const altered = path ? declared.get(path)?.alteredOf(test) : undefined;
    return isNews || altered ? { test, path: path ?? test.file, isNews, altered } : [];
  });

  // A new row alters the test that holds the table, and none of the other rows.
  const spokenFor = new Set(tests.flatMap(({ isNews, altered }) => (isNews && altered) || []));

  return tests.flatMap(({ test, path, isNews, altered }): Judged[] => {
    const judged = { id: test.id, name: withoutPath(test.name, path), path, ...verdictOf(test) };
    if (isNews || !altered) return [judged];
    if (spokenFor.has(altered)) return [];

    // Its old rows are one altered test.
    const isRow = ownNameOf(test.name) !== altered.name || test.name.endsWith("]");
    const id = [path, ...altered.groups, altered.name].join(" > ");
    return [isRow ? { ...judged, id, name: altered.name } : judged];
  });
}

/** The report gives the file beside the name. */
function withoutPath(name: string, path = ""): string {
  const start = [`${path}::`, `${path} > `].find((it) => name.startsWith(it));
  return name.slice(start?.length);
}

function verdictsIn(contrast: Contrast): (test: LedgerEntry) => Verdict {
  const { verdict, reason, red } = contrast;
  const mended = new Set(contrast.mended?.map(({ id }) => id));
  const unloadable = new Set(contrast.unloadable?.map(({ id }) => id));

  // A narrower command may be another runner, which spells a name in another way.
  const results = new Map(red?.entries.map(({ name, result }) => [ownNameOf(name), result]));
  for (const { id, result } of red?.entries ?? []) results.set(id, result);

  return ({ id, name }) => {
    if (mended.has(id)) return { verdict: "proven" };
    if (unloadable.has(id)) return { verdict: "new_code" };
    if (verdict === "inconclusive" || verdict === "not_checked") {
      return { verdict: "inconclusive", reason };
    }

    const result =
      results.get(id) ?? (red && stoppedEarly(red) ? undefined : results.get(ownNameOf(name)));
    if (result === "failed") return { verdict: "inconclusive", reason: "its results vary" };

    const isCounted = !!red && !namesEveryTest(red) && contrast.before?.status === "passed";
    return !red || result === "passed" || isCounted
      ? { verdict: "passes_either_way" }
      : { verdict: "inconclusive", reason: "it did not run without the change" };
  };
}

/** New tests that are skipped, and files of tests that no check runs. */
function notRun(
  { checked, changedFiles }: Ground,
  declared: ReadonlyMap<string, Declared>,
): Judged[] {
  const suites = checked.filter(({ seen }) => seen.ledger.source !== "none");
  const known = new Set(
    suites.flatMap(({ base }) => base?.ledger.entries.map(({ id }) => id) ?? []),
  );
  const entries = suites.flatMap(({ seen }) => seen.ledger.entries);
  const idle = (id: string, name: string, path: string, reason: string): Judged => ({
    id,
    name,
    path,
    verdict: "inconclusive",
    reason,
  });

  const ran = new Set(entries.flatMap(({ id, result }) => (result === "skipped" ? [] : id)));
  const skipped = entries.flatMap((test) => {
    const path = !ran.has(test.id) && !known.has(test.id) && changedFiles.fileOf(test);
    return path ? idle(test.id, test.name, path, "it is skipped") : [];
  });
  if (suites.length === 0 || !suites.every(({ seen }) => namesEveryTest(seen.ledger)))
    return skipped;

  const reached = new Set(declared.size > 0 ? entries.map(changedFiles.fileOf) : []);
  const unreached = [...declared].filter(([path]) => isNamedAsTest(path) && !reached.has(path));
  const forgotten = unreached.flatMap(([path, { altered }]) =>
    altered.map((name) => idle(`${path} > ${name}`, name, path, "no check runs it")),
  );
  return [...skipped, ...forgotten];
}
