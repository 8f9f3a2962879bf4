import { expect, test } from "vitest";
import { condenseTestOutput, keepFailures } from "../../src/project/condense.js";

const passing = (amount) =>
  Array.from({ length: amount }, (_, n) => `    ok ${n + 1} - a case that passes`).join("\n");

test("a failure in the middle of many passing tests is all that is left", () => {
  const output = `${passing(300)}\nnot ok 301 - dotted\n  expected: 5\n${passing(200)}\n# fail 1`;

  expect(condenseTestOutput(output)).toBe(
    "[300 lines about passing tests]\nnot ok 301 - dotted\n  expected: 5\n" +
      "[200 lines about passing tests]\n# fail 1",
  );
});

test("Go's announcements of subtests that pass are folded with them", () => {
  const each = (start) => Array.from({ length: 90 }, (_, n) => `${start} FuzzParse/seed#${n}`);
  const output = ["--- FAIL: TestV6", ...each("=== RUN  "), ...each("    --- PASS:"), "FAIL"];

  expect(condenseTestOutput(output.join("\n"))).toBe(
    "--- FAIL: TestV6\n[90 lines about passing tests]\nFAIL",
  );
});

test("pytest's progress and its list of passes are folded, and its failures kept", () => {
  const each = (line) => Array.from({ length: 40 }, (_, n) => line.replace("N", n));
  const failure = ["..F.. [100%]", "== FAILURES ==", "__ test_bad __", "E   assert 1 == 2"];
  const output = [
    ...each("tests/test_a.py ..s...... [ N%]"),
    ...failure,
    "== PASSES ==",
    ...each("__ test_good[N] __"),
    "== short test summary info ==",
    ...each("PASSED tests/test_a.py::test_good[N]"),
    "FAILED tests/test_a.py::test_bad",
  ];

  const folded = "[40 lines about passing tests]";
  expect(condenseTestOutput(output.join("\n")).split("\n")).toEqual([
    folded,
    ...failure,
    folded,
    "FAILED tests/test_a.py::test_bad",
  ]);
});

test("short output, and output that is not about tests, stay as they are", () => {
  const listing = "some/file.js\n\n".repeat(500);

  expect(condenseTestOutput(passing(10))).toBe(passing(10));
  expect(condenseTestOutput(listing)).toBe(listing);
});

test("a cut keeps the failures in the middle of any noise, with their details, and the end", () => {
  const noise = Array.from({ length: 900 }, (_, n) => `debug: step ${n}`).join("\n");
  const failures = [
    "not ok 7 - sums\n  expected: 5\n  actual: 4",
    "a_test.go:9: got 1\n--- FAIL: TestA",
  ];
  const output = ["Exit code 1", noise, failures[0], noise, failures[1], noise, "2 failed"].join(
    "\n",
  );

  const cut = keepFailures(output, 3000);

  expect(cut.length).toBeLessThanOrEqual(3000);
  for (const failure of failures) expect(cut).toContain(failure);
  expect(cut).toMatch(/^Exit code 1\n\[… \d+ lines omitted …\]\n.*\n2 failed$/s);
  expect(keepFailures(noise, 3000)).toBe(noise);
});
