// What two runs of one command show. Pure.
import {
  compareLedgers,
  countsOf,
  entriesThat,
  type Ledger,
  type LedgerEntry,
} from "../domain/ledger.js";
import type { Observation } from "../project/command.js";

export interface Reading {
  verdict: "proven" | "new_code" | "passes_either_way" | "inconclusive" | "not_checked";
  reason?: string;
  outOfTime?: boolean;
  /** The tests that fail without the change, and pass with it. */
  mended?: LedgerEntry[];
  /** The tests that pass with the change, and cannot be loaded without it. */
  unloadable?: LedgerEntry[];
}

export function inconclusive(reason: string): Reading {
  return { verdict: "inconclusive", reason };
}

/** `before` ran without the change's product code, and `after` with it, where nothing new failed. */
export function compareRuns(before: Observation, after: Observation): Reading {
  if (before.record.status === "timed_out") return inconclusive("it timed out without the change");
  if (after.ledger.source === "none") {
    return before.record.status === "passed"
      ? { verdict: "passes_either_way" }
      : inconclusive("Forge recognises no test runner in its output");
  }

  const [was, now] = [countsOf(before.ledger), countsOf(after.ledger)];
  if (now.passed === 0) return inconclusive("no tests ran");

  if (before.record.status === "passed") {
    return was.passed === 0
      ? inconclusive("no tests ran without the change")
      : { verdict: "passes_either_way" };
  }

  const mended = innermost(mendedTests(before.ledger, after.ledger));
  const gaveUp = stoppedEarly(before.ledger) && was.failed > 0 && !before.ledger.unloadable.length;
  const cannotLoad = lacksCode(before) && !gaveUp;
  const unloadable = cannotLoad ? notLoaded(after.ledger, before.ledger) : [];
  if (mended.length > 0) return { verdict: "proven", mended, unloadable };
  if (cannotLoad) return { verdict: "new_code", unloadable };

  const isOldFailure = now.failed > 0 && was.failed <= now.failed;
  if (isOldFailure) return { verdict: "passes_either_way" };

  return inconclusive(
    was.failed > 0
      ? "the tests that fail without the change did not pass with it"
      : "it fails without the change, but names no failing test",
  );
}

/** Whether the tests could not compile or import, for want of the project's own code. */
export function lacksCode({ read, ledger }: Observation): boolean {
  const kinds = read.diagnostics.map(({ kind }) => kind);
  return kinds.includes("missing_code") || kinds.includes("type") || ledger.unloadable.length > 0;
}

/** The tests that pass in `ledger`, and that `other` does not name as run. */
export function onlyIn(ledger: Ledger, other: Ledger): LedgerEntry[] {
  return innermost(compareLedgers(other, ledger).added);
}

/** As when a runner is told to stop at the first failure, or a test crashes it. */
export function stoppedEarly({ problems }: Ledger): boolean {
  return problems.some(({ kind }) => kind === "stopped_early" || kind === "unfinished");
}

/** One file that cannot be loaded can keep all from running. The others need no new code. */
function notLoaded(after: Ledger, before: Ledger): LedgerEntry[] {
  const absent = onlyIn(after, before);
  const own = absent.filter(({ id }) =>
    before.unloadable.some((it) => id.includes(`${it} > `) || id.includes(`${it}::`)),
  );
  return own.length > 0 ? own : absent;
}

function mendedTests(before: Ledger, after: Ledger): LedgerEntry[] {
  const results = new Map(after.entries.map(({ id, result }) => [id, result]));
  const [was, now] = [countsOf(before), countsOf(after)];

  // Where a runner only counts the tests that pass, the counts must leave no other explanation.
  const counted =
    after.unnamed.passed > 0 &&
    now.failed === 0 &&
    now.passed >= was.passed + was.failed &&
    now.skipped <= was.skipped;

  return entriesThat("failed", before).filter(({ id }) =>
    results.has(id) ? results.get(id) === "passed" : counted,
  );
}

/** A test that holds others goes as they do, and is no evidence of its own. */
export function innermost(tests: readonly LedgerEntry[]): LedgerEntry[] {
  const parents = new Set(
    tests.flatMap(({ id }) =>
      [...id.matchAll(/ [>›] |\//g)].map(({ index }) => id.slice(0, index)),
    ),
  );
  return tests.filter(({ id }) => !parents.has(id));
}
