import { expect, test } from "vitest";
import { setsAStandard, shortfall } from "../../src/eval/shortfall.js";
import { observe } from "../../src/project/command.js";

/** What Forge makes of a command that printed this. */
function ran(output, exitCode = 0, ending = "exited") {
  const context = { redact: (text) => text, signal: new AbortController().signal };
  const result = { output, exitCode, ending, durationMs: 1, refusedHosts: [] };
  return observe(context, { root: "/workspace", run: async () => result }, "check");
}

function tap(...rows) {
  const failed = rows.some((row) => row.startsWith("not ok"));
  return ran(["TAP version 13", ...rows].join("\n"), failed ? 1 : 0);
}

const pytest = (summary, exitCode) =>
  ran(`=== test session starts ===\n=== ${summary} in 0.10s ===`, exitCode);

test("a test that also fails with the real fix is not held against another", async () => {
  const standard = await tap("ok 1 - adds", "not ok 2 - needs network");

  expect(shortfall(standard, standard)).toEqual([]);
  expect(shortfall(standard, await tap("not ok 1 - adds", "not ok 2 - needs network"))).toEqual([
    "adds",
  ]);
});

test("a test that is skipped or never reached has not passed, whatever the exit status", async () => {
  const standard = await tap("ok 1 - one", "ok 2 - two");

  expect(shortfall(standard, await tap("ok 1 - one", "ok 2 - two # SKIP"))).toEqual(["two"]);
  expect(shortfall(standard, await ran(""))).toEqual(["one", "two"]);
});

test("a name that differs from run to run is no failure", async () => {
  expect(shortfall(await tap("ok 1 - port 4001"), await tap("ok 1 - port 4002"))).toEqual([]);
});

test("where a runner only counts, as many tests must pass", async () => {
  const standard = await pytest("3 passed");

  expect(shortfall(standard, await pytest("2 passed, 1 skipped"))).toEqual([
    "check (fewer tests pass)",
  ]);
  // Such as a threshold for coverage, which is no test.
  expect(shortfall(standard, await pytest("3 passed", 1))).toEqual([]);
});

test("the real fix's documentation tests are not expected of another", async () => {
  const cargo = (...names) =>
    ran(
      [
        ...names.map((name) => `test ${name} ... ok`),
        `test result: ok. ${names.length} passed; 0 failed; 0 ignored`,
      ].join("\n"),
    );
  const standard = await cargo("adds", "src/lib.rs - add (line 3)");

  expect(shortfall(standard, await cargo("adds"))).toEqual([]);
  expect(shortfall(standard, await cargo("src/lib.rs - add (line 3)"))).toEqual(["adds"]);
});

test("without a known runner the exit status decides, and a timeout always fails", async () => {
  const standard = await ran("Fine");

  expect(shortfall(standard, await ran("Good"))).toEqual([]);
  expect(shortfall(standard, await ran("Bad", 1))).toEqual(["check"]);
  expect(shortfall(standard, await ran("", null, "timed_out"))).toEqual(["check (timed out)"]);
});

test("a run in which nothing passed sets no standard", async () => {
  const runs = [ran("Bad", 1), tap("not ok 1 - adds"), tap("ok 1 - one", "not ok 2 - two")];
  expect((await Promise.all(runs)).map(setsAStandard)).toEqual([false, false, true]);
});
