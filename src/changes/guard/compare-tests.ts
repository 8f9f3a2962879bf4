import { count } from "../../core/words.js";
import type { Term } from "./assertions.js";
import { type Finding, quote, type WeakeningKind, without } from "./finding.js";
import type { Mark } from "./marks.js";
import { pairTests } from "./pairing.js";
import type { Check, Test } from "./test-file.js";

/** Names that the change takes out of the product's code, and names that it brings in. */
export interface Renames {
  from: ReadonlySet<string>;
  to: ReadonlySet<string>;
}

interface Difference {
  old: Test;
  current: Test;
  lost: Check[];
  gained: Check[];
}

export function compareTests(before: Test[], after: Test[], renames: Renames): Finding[] {
  const { pairs, gone, added } = pairTests(before, after);
  const differences = pairs.map(([old, current]) => differenceOf(old, current, renames));

  const arrivals = [
    ...differences,
    ...added.map((current) => ({ current, gained: current.checks })),
  ];
  const keysIn = (inTests: boolean): Set<string> =>
    new Set(
      arrivals
        .filter(({ current }) => (current.name !== undefined) === inTests)
        .flatMap(({ current, gained }) => gained.map((check) => looseKey(check, current))),
    );
  const [inTests, inShared] = [keysIn(true), keysIn(false)];

  const deleted = gone.filter(
    (test) =>
      test.name !== undefined &&
      (test.checks.length === 0 ||
        test.checks.some((check) => !inTests.has(looseKey(check, test)))),
  );

  return [
    ...deletions(deleted),
    ...pairs.flatMap(([old, current]) => newMarks(old.marks, current)),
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
          (check) => (isShared && gained.length > 0) || !moved(looseKey(check, old)),
        ),
      });
    }),
  ];
}

function differenceOf(old: Test, current: Test, renames: Renames): Difference {
  const exact = ({ terms }: Check): string => keyOf(terms, () => false);
  const lost = without(old.checks, current.checks, exact);
  const gained = without(current.checks, old.checks, exact);

  const keys = new Map<Check, string>();
  for (const [checks, test, other, names] of [
    [lost, old, current, renames.from],
    [gained, current, old, renames.to],
  ] as const) {
    const isRenamed = (name: string): boolean =>
      names.has(name) || (test.locals.has(name) && !other.locals.has(name));
    for (const check of checks) keys.set(check, keyOf(check.terms, isRenamed));
  }

  const renamed = (check: Check): string => keys.get(check) ?? "";
  const rows = gained.filter(({ role }) => role === "case").slice(0, 200);

  return {
    old,
    current,
    lost: without(lost, gained, renamed).filter(
      (check) => check.role !== "case" || !rows.some((row) => extendsRow(row, check)),
    ),
    gained: without(gained, lost, renamed),
  };
}

/** A table that gains a column keeps its cases. */
function extendsRow(row: Check, old: Check): boolean {
  let found = 0;
  for (const { text } of row.terms) if (text === old.terms[found]?.text) found++;

  const signs = ({ terms }: Check): number =>
    terms.filter(({ text }) => text === "-" || text === "!").length;
  return found === old.terms.length && old.terms.length > 1 && signs(row) === signs(old);
}

function keyOf(terms: Term[], isBlank: (name: string) => boolean): string {
  return terms.map(({ kind, text }) => (kind === "word" && isBlank(text) ? "_" : text)).join(" ");
}

/** The same for a check that moved to where the variables have other names. */
function looseKey({ terms }: Check, { locals }: Test): string {
  return keyOf(terms, (name) => locals.has(name));
}

function deletions(tests: Test[]): Finding[] {
  return tests.map(({ path, line, name = "" }) => ({
    kind: "deleted_test",
    path,
    line,
    subject: name,
    message: `The test ${quote(name)} was deleted or no longer counts as a test.`,
  }));
}

const EFFECTS: Partial<Record<WeakeningKind, string>> = {
  skipped_test: "is now skipped by",
  focused_test: "now shuts out the other tests with",
  expected_failure: "is now expected to fail, by",
  early_return: "can now miss its assertions because of",
  swallowed_assertion: "now ignores failures inside",
};

function newMarks(old: Mark[], test: Test): Finding[] {
  const fresh = without(test.marks, old, ({ kind, conditional }) => `${kind} ${conditional}`);
  const wasOff = new Set(old.filter(({ conditional }) => !conditional).map(({ kind }) => kind));

  return fresh
    .filter(({ kind, conditional }) => !(conditional && wasOff.has(kind)))
    .map(({ kind, line, text }) => ({
      kind,
      path: test.path,
      line,
      subject: test.name,
      message: `${test.name ? `The test ${quote(test.name)}` : "Part of the suite"} ${EFFECTS[kind]} ${quote(text)}.`,
    }));
}

function lostChecks({ old, current, lost, gained }: Difference): Finding[] {
  const [first] = lost;
  if (!first) return [];

  const words = new Set(first.terms.map(({ text }) => text));
  const overlap = ({ terms }: Check): number =>
    terms.filter(({ text }) => words.has(text)).length / (terms.length + words.size);
  const successor = gained
    .filter(({ role }) => role === first.role)
    .sort((one, other) => overlap(other) - overlap(one))[0];

  const where = old.name ? `In ${quote(old.name)}, the` : "The shared";
  const more =
    lost.length > 1 ? `, and ${count(lost.length - 1, "other check")} changed or went` : "";
  const what = `${where} ${first.role} ${quote(first.text)}`;
  const common = { path: current.path, subject: old.name };

  if (!successor) {
    return [
      {
        ...common,
        kind: "removed_assertion",
        line: current.line,
        message: `${what} was removed${more}.`,
      },
    ];
  }

  return [
    {
      ...common,
      kind: "changed_assertion",
      line: successor.line,
      message: `${what} became ${quote(successor.text)}${more}.`,
      values: lost.length === 1 ? changedValue(first.terms, successor.terms) : undefined,
    },
  ];
}

function changedValue(old: Term[], current: Term[]): Finding["values"] {
  const changed = old.flatMap((term, index) =>
    term.text === current[index]?.text ? [] : [[term, current[index]]],
  );
  const [from, to] = changed[0] ?? [];
  if (old.length !== current.length || changed.length !== 1 || !from || !to) return undefined;

  return { from: from.text.replaceAll('"', ""), to: to.text.replaceAll('"', "") };
}
