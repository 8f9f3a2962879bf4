// What two runs of one command show. Pure.
import type { Proof } from "../../core/evidence.js";
import type { TestResult } from "../../core/test-output.js";
import { type Observation, testsThat, totalsOf } from "../command.js";

export type Reading =
  | { verdict: "proven"; tests: TestResult[] }
  | { verdict: Exclude<Proof["verdict"], "proven">; reason?: string };

export function inconclusive(reason: string): Reading {
  return { verdict: "inconclusive", reason };
}

/** `before` ran on the base with the change's tests, `after` on the change, where it passed. */
export function compareRuns(before: Observation, after: Observation): Reading {
  if (before.record.status === "timed_out") return inconclusive("it timed out without the change");
  if (after.read.runners.length === 0) {
    return before.record.status === "passed"
      ? { verdict: "passes_either_way" }
      : inconclusive("Forge recognises no test runner in its output");
  }
  if (totalsOf(after.read).passed === 0) return inconclusive("no tests ran");

  if (before.record.status === "passed") {
    return totalsOf(before.read).passed === 0
      ? inconclusive("no tests ran without the change")
      : { verdict: "passes_either_way" };
  }

  const failed = testsThat("failed", before.read);
  const tests = mended(failed, before, after);
  if (tests.length > 0) return { verdict: "proven", tests };
  if (lacksCode(before)) return { verdict: "new_code" };

  return inconclusive(
    failed.length > 0
      ? "the tests that fail without the change did not pass with it"
      : "it fails without the change, but names no failing test",
  );
}

/** Whether the tests could not compile or import, for want of the project's own code. */
export function lacksCode({ read }: Observation): boolean {
  const kinds = read.diagnostics.map(({ kind }) => kind);
  return kinds.includes("missing_code") || kinds.includes("type") || read.unloadable.length > 0;
}

function mended(failed: TestResult[], before: Observation, after: Observation): TestResult[] {
  const statuses = new Map(after.read.tests.map(({ id, status }) => [id, status]));
  const [was, now] = [totalsOf(before.read), totalsOf(after.read)];

  // Where a runner only counts the tests that pass, the counts must leave no other explanation.
  const counted =
    testsThat("passed", after.read).length < now.passed &&
    now.failed === 0 &&
    now.passed >= was.passed + was.failed &&
    now.skipped <= was.skipped;

  return failed.filter(({ id }) => (statuses.has(id) ? statuses.get(id) === "passed" : counted));
}
