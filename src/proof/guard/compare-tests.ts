import { differenceOf, looseKey, type Renames } from "./difference.js";
import { quote, type Sign } from "./finding.js";
import { lostChecks } from "./lost-checks.js";
import { newConditions, newMarks } from "./new-marks.js";
import { pairTests } from "./pairing.js";
import { isParametrised, type Table } from "./parametrised.js";
import { findRemarks } from "./remarks.js";
import type { Check, Test } from "./test-file.js";

// Looking for a lost check in every table is slow, so it has limits. Past them, a check is lost.
const MOST_TABLES = 20;
const MOST_SEARCHES = 500;

export function compareTests(before: Test[], after: Test[], renames: Renames): Sign[] {
  const { pairs, gone, added } = pairTests(before, after);
  const differences = pairs.map(([old, current]) => differenceOf(old, current, renames));

  const arrivals = [
    ...differences,
    // A check is not kept by a new test that does not run.
    ...added.filter((test) => !isOff(test)).map((current) => ({ current, gained: current.checks })),
  ];
  const keysIn = (inTests: boolean): Set<string> =>
    new Set(
      arrivals
        .filter(({ current }) => (current.name !== undefined) === inTests)
        .flatMap(({ current, gained }) =>
          gained.flatMap(({ terms, plain }) => [
            looseKey({ terms }, current),
            looseKey({ terms: plain }, current),
          ]),
        ),
    );
  const [inTests, inShared] = [keysIn(true), keysIn(false)];

  const tables = tablesIn(arrivals);
  let searches = 0;
  const isInTable = (check: Check, test: Test): boolean =>
    searches++ < MOST_SEARCHES && isParametrised(check, test, tables.get(test.path) ?? []);

  const deleted = gone.filter(
    (test) =>
      test.name !== undefined &&
      (test.checks.length === 0 ||
        test.checks.some(
          (check) => !inTests.has(looseKey(check, test)) && !isInTable(check, test),
        )),
  );

  // A file can be a test without declaring one: a script that asserts as it runs.
  const deletedScripts = gone
    .filter(
      (test) =>
        test.name === undefined &&
        !gone.some((other) => other !== test && other.path === test.path) &&
        test.checks.some((check) => {
          const key = looseKey(check, test);
          return check.form === "assertion" && !inTests.has(key) && !inShared.has(key);
        }),
    )
    .map((test) => ({ ...test, name: test.path }));

  const alarms = [
    ...deletions([...deleted, ...deletedScripts]),
    ...pairs.flatMap(([old, current]) => newMarks(old.marks, current)),
    ...pairs.flatMap(([old, current]) => newConditions(old, current)),
    // A skipped test that is new takes nothing away, but a focused one switches off the others.
    ...added.flatMap((test) =>
      newMarks([], test).filter(({ kind }) => kind === "focused_test" || !test.name),
    ),
    ...differences.flatMap((difference) => {
      const { old, lost, gained } = difference;
      // A test that swaps one check for another has changed, whatever other tests gained.
      const moved = (key: string): boolean =>
        inShared.has(key) || (gained.length === 0 && inTests.has(key));
      const isShared = old.name === undefined;

      return lostChecks({
        ...difference,
        lost: lost.filter(
          (check) =>
            ((isShared && gained.length > 0) || !moved(looseKey(check, old))) &&
            !isInTable(check, old),
        ),
      });
    }),
  ];

  return [...alarms, ...findRemarks(differences, gone, alarms)];
}

function isOff({ marks }: Test): boolean {
  return marks.some(({ kind }) => kind === "skipped_test" || kind === "expected_failure");
}

/** By file. The rows may stand outside the test, in a loop around it or under a name. */
function tablesIn(arrivals: { current: Test; gained: Check[] }[]): Map<string, Table[]> {
  const rowsIn = (checks: Check[]): Check[] => checks.filter(({ form }) => form === "case");
  const shared = new Map(
    arrivals
      .filter(({ current }) => current.name === undefined)
      .map(({ current, gained }) => [
        current.path,
        { rows: rowsIn(gained), outer: current.locals },
      ]),
  );
  const tables = new Map<string, Table[]>();

  for (const { current: test, gained } of arrivals) {
    const assertions = gained.filter(({ form }) => form === "assertion");
    const others = tables.get(test.path) ?? [];
    if (assertions.length === 0 || others.length >= MOST_TABLES) continue;

    const { rows: around = [], outer = new Map() } = shared.get(test.path) ?? {};
    const rows = [...rowsIn(gained), ...around];
    if (rows.length > 0) tables.set(test.path, [...others, { test, assertions, rows, outer }]);
  }
  return tables;
}

function deletions(tests: Test[]): Sign[] {
  return tests.map(({ path, line, groups, name = "" }) => ({
    kind: "deleted_test",
    path,
    line,
    subject: name,
    about: groups.join(" "),
    message: `The test ${quote(name)} was deleted or no longer counts as a test.`,
  }));
}
