import { expect, test } from "vitest";
import { measure } from "../../src/verify/command.js";
import { failsTheSameWay, mergeRuns } from "../../src/verify/failures.js";
import { explainFailures } from "../../src/verify/proof/advice.js";

const context = { redact: (text) => text, signal: new AbortController().signal };
const tap = (...names) => ["TAP version 13", ...names.map((it) => `not ok 1 - ${it}`)].join("\n");

/** The record of a command that fails with this output. */
function failed(output, ending = "exited") {
  const result = { output, ending, exitCode: 1, durationMs: 1, refusedHosts: [] };
  return measure(context, { run: async () => result }, "check");
}

test.each([
  ["the same test", tap("a"), tap("a"), true],
  ["fewer tests", tap("a", "b"), tap("a"), true],
  ["one more test", tap("a"), tap("a", "b"), false],
  ["a crash before any test", tap("a"), "Segmentation fault", false],
  ["an error that moved", "a.ts(3,1): error TS1: x", "a.ts(9,1): error TS1: x", true],
  ["an error in another file", "a.ts(3,1): error TS1: x", "b.ts(3,1): error TS1: x", false],
  ["one more error of a kind", "a.ts(3): error x", "a.ts(3): error x\na.ts(8): error x", false],
  ["a crash in place of an error", "a.ts(3): error x", "Killed", false],
  ["the same plain words", "a.js is untidy", "a.js is untidy", true],
  ["more plain words", "a.js is untidy", "a.js is untidy\nb.js is untidy", false],
])("whether %s is the old failure", async (_, before, after, same) => {
  expect(failsTheSameWay(await failed(before), await failed(after))).toBe(same);
});

test("a timeout is not an old failure's doing", async () => {
  expect(failsTheSameWay(await failed(tap("a")), await failed(tap("a"), "timed_out"))).toBe(false);
});

test("a test that failed in either run on the base is an old failure", async () => {
  const before = mergeRuns(await failed(tap("a")), await failed(tap("b")));

  expect(failsTheSameWay(before, await failed(tap("a", "b")))).toBe(true);
  expect(failsTheSameWay(before, await failed(tap("a", "c")))).toBe(false);
});

test("failures reach the model by kind, causes first, without the old ones", async () => {
  const old = "a.ts(3,1): error TS2322: Type 'string' is not assignable to type 'number'.";
  const fresh = "b.ts(9,1): error TS2322: Type 'null' is not assignable to type 'Date'.";
  const after = await failed(`${old}\n${fresh}\nbash: line 1: eslint: command not found`);
  const result = {
    role: "check",
    criteria: [],
    verdict: "failed",
    before: await failed(old),
    after,
  };

  const [sorted] = explainFailures({ commit: "abc", results: [result] }).split("</data>");
  expect(sorted).toMatch(/Missing command.*eslint.*Type error:\nb\.ts/s);
  expect(sorted).not.toContain(old);
});
