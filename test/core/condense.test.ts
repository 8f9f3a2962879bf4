import { expect, test } from "vitest";
import { condenseTestOutput } from "../../src/core/condense.js";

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

test("short output, and output that is not about tests, stay as they are", () => {
  const listing = "some/file.js\n\n".repeat(500);

  expect(condenseTestOutput(passing(10))).toBe(passing(10));
  expect(condenseTestOutput(listing)).toBe(listing);
});
