// The part of a run's state that is about its independent tests.
import type { RunEvent } from "./events.js";
import type { Opinion, Suite } from "./independent.js";
import type { Spending } from "./outcome.js";

/** It outlasts a replay, since the tests are files and not a commit. */
export interface TesterRecord {
  /** There is a suite, or a `lack` that says why not. */
  suite?: Suite;
  lack?: string;
  spent?: Spending;
  /** By tree, because signing gives a commit another id. */
  lastRun?: { tree: string; tests: Opinion[] };
  /** The fixer has been shown the tests that it failed, which happens once in a run. */
  sentBack?: boolean;
}

export function foldTester(
  record: TesterRecord | undefined,
  event: RunEvent,
): TesterRecord | undefined {
  switch (event.type) {
    case "tester_finished":
      return { suite: event.suite, lack: event.lack, spent: event.spent };
    case "independent_tests_run":
      return { ...record, lastRun: { tree: event.tree, tests: event.tests } };
    case "gate_refused":
      return event.reason === "disagreement" ? { ...record, sentBack: true } : record;
    default:
      return record;
  }
}
