import { expect, test } from "vitest";
import { explainFailures } from "../../src/engine/phases/advice.js";
import { observe } from "../../src/project/command.js";
import { compareFailures, measuredOf, mergeRuns } from "../../src/proof/failures.js";

const context = { redact: (text) => text, signal: new AbortController().signal };
const tap = (...names) => ["TAP version 13", ...names.map((it) => `not ok 1 - ${it}`)].join("\n");

/** A command that fails with this output. */
async function failed(output, ending = "exited") {
  const result = { output, ending, exitCode: 1, durationMs: 1, refusedHosts: [] };
  return measuredOf(await observe(context, { run: async () => result }, "check"));
}

const buried = (line) => `${"fine\n".repeat(5000)}${line}\n${"fine\n".repeat(5000)}`;

test.each([
  ["the same test", tap("a"), tap("a"), "same"],
  ["fewer tests", tap("a", "b"), tap("a"), "same"],
  ["one more test", tap("a"), tap("a", "b"), "new"],
  ["one more test of the same name", tap("a"), tap("a", "a"), "new"],
  ["its namesake", `${tap("a")}\nok 2 - a`, `${tap()}\nok 1 - a\nnot ok 2 - a`, "new"],
  [
    "its namesake under tape",
    "TAP version 13\n# works\nnot ok 1 equal\n# works\nok 2 equal",
    "TAP version 13\n# works\nok 1 equal\n# works\nnot ok 2 equal",
    "new",
  ],
  ["a crash before any test", tap("a"), "Segmentation fault", "new"],
  ["an error that moved", "a.ts(3,1): error TS1: x", "a.ts(9,1): error TS1: x", "same"],
  ["an error in another file", "a.ts(3,1): error TS1: x", "b.ts(3,1): error TS1: x", "new"],
  ["one more error of a kind", "a.ts(3): error x", "a.ts(3): error x\na.ts(8): error x", "new"],
  ["a crash in place of an error", "a.ts(3): error x", "Killed", "new"],
  ["the same plain words", "a.js is untidy", "a.js is untidy", "same"],
  ["more plain words", "a.js is untidy", "a.js is untidy\nb.js is untidy", "new"],
  ["other times and paths", "/w/1/a.js: bad, 12 ms", "/w/2/a.js: bad, 340 ms", "same"],
  ["another count", "1 of 9 failed", "2 of 9 failed", "unknown"],
  ["a difference where the output is cut", buried("a is bad"), buried("b is bad"), "unknown"],
])("whether %s is the old failure", async (_, before, after, answer) => {
  expect(compareFailures(await failed(before), await failed(after))).toBe(answer);
});

test("a timeout is not an old failure's doing, and excuses none", async () => {
  const late = await failed(tap("a"), "timed_out");

  expect(compareFailures(await failed(tap("a")), late)).toBe("new");
  expect(compareFailures(late, late)).toBe("unknown");
});

test("a test that failed in either run on the base is an old failure", async () => {
  const before = mergeRuns(await failed(tap("a")), await failed(tap("b")));

  expect(compareFailures(before, await failed(tap("a", "b")))).toBe("same");
  expect(compareFailures(before, await failed(tap("a", "c")))).toBe("new");
});

test("failures reach the model by kind, causes first, without the old ones", async () => {
  const old = "a.ts(3,1): error TS2322: Type 'string' is not assignable to type 'number'.";
  const fresh = "b.ts(9,1): error TS2322: Type 'null' is not assignable to type 'Date'.";
  const { record: after } = await failed(
    `${old}\n${fresh}\nbash: line 1: eslint: command not found`,
  );
  const result = {
    role: "check",
    criteria: [],
    verdict: "failed",
    before: (await failed(old)).record,
    after,
  };

  const [sorted] = explainFailures({ commit: "abc", results: [result] }).split("</data>");
  expect(sorted).toMatch(/Missing command.*eslint.*Type error:\nb\.ts/s);
  expect(sorted).not.toContain(old);
});
