import { expect, test } from "vitest";
import { countsOf, entriesOf } from "../../src/domain/ledger.js";
import { compareRuns } from "../../src/proof/verdict.js";
import { emptyLedger } from "../support/ledgers.js";

/** A run that names these tests, and counts `totals` if given. */
function run(status, named = {}, [passed, failed, skipped] = [], more = {}) {
  const entries = entriesOf(Object.entries(named).map(([name, result]) => ({ name, result })));
  const listed = countsOf({ ...emptyLedger(), entries });
  const unnamed = {
    passed: (passed ?? listed.passed) - listed.passed,
    failed: (failed ?? listed.failed) - listed.failed,
    skipped: (skipped ?? listed.skipped) - listed.skipped,
  };
  const { unloadable = [], diagnostics = [] } = more;
  const ledger = { ...emptyLedger(), source: "output", entries, unnamed, unloadable };

  return { record: { status }, read: { diagnostics }, ledger };
}

const red = run("failed", { a: "failed" }, [2, 1, 0]);
const green = run("passed", { a: "passed" });
const unloadable = (kind) => run("failed", {}, [], { unloadable: ["t"], diagnostics: [{ kind }] });

test.each([
  ["a named test turns green", red, green, "proven"],
  ["the counts show that it turned green", red, run("passed", {}, [3, 0, 0]), "proven"],
  ["it is counted as skipped", red, run("passed", {}, [3, 0, 1]), "inconclusive"],
  ["it is named as skipped", red, run("passed", { a: "skipped", b: "passed" }), "inconclusive"],
  ["it vanishes", red, run("passed", {}, [2, 0, 0]), "inconclusive"],
  ["only the exit code differs", run("failed"), green, "inconclusive"],
  ["no tests run", red, run("passed", {}, [0, 0, 0]), "inconclusive"],
  ["the base times out", run("timed_out", { a: "failed" }), green, "inconclusive"],
  ["the tests cannot import", unloadable("missing_code"), green, "new_code"],
  ["both pass", green, green, "passes_either_way"],
])("when %s, the verdict follows", (_, before, after, verdict) => {
  expect(compareRuns(before, after).verdict).toBe(verdict);
});

test("a test that only holds another is no second proof", () => {
  const both = (result) => ({ TestAdd: result, "TestAdd/two": result });
  const { mended } = compareRuns(run("failed", both("failed")), run("passed", both("passed")));

  expect(mended).toMatchObject([{ name: "TestAdd/two" }]);
});
