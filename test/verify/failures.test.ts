import { expect, test } from "vitest";
import { failingTests, failsTheSameWay } from "../../src/verify/failures.js";

const failed = (output, status = "failed") => ({
  status,
  output,
  failingTests: failingTests(output),
});

test.each([
  ["not ok 2 - adds\nnot ok 3 - later # TODO\nok 4 - fine", "adds"],
  ["✖ adds (1.5ms)\n✖ failing tests:\n✖ adds (1.5ms)", "adds"],
  [" FAIL  test/a.test.ts > adds", "test/a.test.ts > adds"],
  ["  ● Console\n  ● sums › adds", "sums › adds"],
  ["FAILED test_a.py::test_adds - assert 0", "test_a.py::test_adds"],
  ["--- FAIL: TestAdds (0.00s)", "TestAdds"],
  ["test sums::adds ... FAILED", "sums::adds"],
])("the failing test in %j is named", (output, name) => {
  expect(failingTests(output)).toEqual([name]);
});

test.each([
  ["the same test", "not ok 1 - a", "not ok 2 - a", true],
  ["fewer tests", "not ok 1 - a\nnot ok 2 - b", "not ok 1 - a", true],
  ["one more test", "not ok 1 - a", "not ok 1 - a\nnot ok 2 - b", false],
  ["a crash before any test", "not ok 1 - a", "Segmentation fault", false],
  ["an error that moved", "a.ts(3,1): error TS1: x", "a.ts(9,1): error TS1: x", true],
  ["an error in another file", "a.ts(3,1): error TS1: x", "b.ts(3,1): error TS1: x", false],
  ["one more error of a kind", "a.ts(3): error x", "a.ts(3): error x\na.ts(8): error x", false],
  ["a crash in place of an error", "a.ts(3): error x", "Killed", false],
  ["the same plain words", "a.js is untidy", "a.js is untidy", true],
  ["more plain words", "a.js is untidy", "a.js is untidy\nb.js is untidy", false],
])("whether %s is the old failure", (_, before, after, same) => {
  expect(failsTheSameWay(failed(before), failed(after))).toBe(same);
});

test("a timeout is not an old failure's doing", () => {
  expect(failsTheSameWay(failed("not ok 1 - a"), failed("not ok 1 - a", "timed_out"))).toBe(false);
});
