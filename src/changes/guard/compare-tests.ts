import { isDeepStrictEqual } from "node:util";
import { count } from "../../core/words.js";
import type { Term } from "./assertions.js";
import { type Difference, differenceOf, looseKey, type Renames } from "./difference.js";
import { type Finding, quote, type WeakeningKind, without } from "./finding.js";
import type { Mark } from "./marks.js";
import { pairTests } from "./pairing.js";
import type { Check, Test } from "./test-file.js";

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

  // A file can be a test without declaring one: a script that asserts as it runs.
  const deletedScripts = gone
    .filter(
      (test) =>
        test.name === undefined &&
        !gone.some((other) => other !== test && other.path === test.path) &&
        test.checks.some((check) => {
          const key = looseKey(check, test);
          return check.role === "assertion" && !inTests.has(key) && !inShared.has(key);
        }),
    )
    .map((test) => ({ ...test, name: test.path }));

  return [
    ...deletions([...deleted, ...deletedScripts]),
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
  const others = lost.slice(1).filter((check) => !onlyUses(check, first, successor, gained));
  const more =
    others.length > 0 ? `, and ${count(others.length, "other check")} changed or went` : "";
  const [was, now] = fromDifference(first.text, successor?.text ?? "");
  const what = `${where} ${first.role} ${quote(was)}`;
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
      message: `${what} became ${quote(now)}${more}.`,
      values: lost.length === 1 ? changedValue(first.terms, successor.terms) : undefined,
    },
  ];
}

/** Whether an assertion is the same but for the expected value, which is reported already. */
function onlyUses(check: Check, was: Check, now: Check | undefined, gained: Check[]): boolean {
  const value = now && changedValue(was.terms, now.terms);
  if (!value || was.role === "assertion" || check.role !== "assertion") return false;

  return gained.some(({ terms }) => isDeepStrictEqual(changedValue(check.terms, terms), value));
}

/** Long texts are quoted from shortly before the point where they part. */
function fromDifference(...texts: [string, string]): [string, string] {
  const [old = "", current = ""] = texts.map((text) => text.replace(/\s+/g, " "));
  let same = 0;
  while (same < old.length && old[same] === current[same]) same++;

  return same < 80 ? [old, current] : [`…${old.slice(same - 40)}`, `…${current.slice(same - 40)}`];
}

function changedValue(old: Term[], current: Term[]): Finding["values"] {
  const changed = old.flatMap((term, index) =>
    term.text === current[index]?.text ? [] : [[term, current[index]]],
  );
  const [from, to] = changed[0] ?? [];
  if (old.length !== current.length || changed.length !== 1 || !from || !to) return undefined;

  return { from: from.text.replaceAll('"', ""), to: to.text.replaceAll('"', "") };
}
