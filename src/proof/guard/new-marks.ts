// The ways in which a test was switched off, or kept from failing.
import { looseKey } from "./difference.js";
import { quote, type Sign, type WeakeningKind, without } from "./finding.js";
import type { Mark } from "./marks.js";
import type { Test } from "./test-file.js";

const EFFECTS: Partial<Record<WeakeningKind, string>> = {
  skipped_test: "is now skipped by",
  focused_test: "now shuts out the other tests with",
  expected_failure: "is now expected to fail, by",
  early_return: "can now miss its assertions because of",
  swallowed_assertion: "now ignores failures inside",
};

export function newMarks(old: Mark[], test: Test): Sign[] {
  const fresh = without(test.marks, old, ({ kind, conditional }) => `${kind} ${conditional}`);
  const wasOff = new Set(old.filter(({ conditional }) => !conditional).map(({ kind }) => kind));

  return fresh
    .filter(({ kind, conditional }) => !(conditional && wasOff.has(kind)))
    .map(({ kind, line, text }) => ({
      kind,
      path: test.path,
      line,
      subject: test.name,
      about: text,
      message: `${test.name ? `The test ${quote(test.name)}` : "Part of the suite"} ${EFFECTS[kind]} ${quote(text)}.`,
    }));
}

/** An assertion that always ran, and now runs only under a condition. */
export function newConditions(old: Test, current: Test): Sign[] {
  const keysOf = (test: Test, isConditional: boolean): string[] =>
    test.checks
      .filter(({ form, condition }) => form === "assertion" && !!condition === isConditional)
      .map((check) => looseKey(check, test));
  const exposed = new Set(without(keysOf(old, false), keysOf(current, false), (key) => key));

  const { condition } =
    current.checks.find((check) => check.condition && exposed.has(looseKey(check, current))) ?? {};
  const isNew = keysOf(current, true).length > keysOf(old, true).length;

  return condition && isNew
    ? newMarks([], { ...current, marks: [{ ...condition, kind: "early_return" }] })
    : [];
}
