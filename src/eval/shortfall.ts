// How one run of a test command falls short of the same command with the real fix. Pure.

import type { TestOutput } from "../domain/test-output.js";
import { isDocumentationTest } from "../ecosystems/inline-tests.js";
import { type Observation, testsThat, totalsOf } from "../project/command.js";
import { newFailures } from "../proof/failures.js";

/** Whether the run says something that another can be held to. */
export function setsAStandard({ record, read }: Observation): boolean {
  if (read.runners.length === 0) return record.status === "passed";
  return record.status !== "timed_out" && totalsOf(read).passed > 0;
}

/** What passed in `standard` and not in `run`: tests by name, or else the command. */
export function shortfall(standard: Observation, run: Observation): string[] {
  const { command, status } = run.record;
  if (status === "timed_out") return [`${command} (timed out)`];
  if (standard.read.runners.length === 0) return status === "passed" ? [] : [command];

  const [named, now] = [passing(standard.read), new Set(passing(run.read))];
  const failures = newFailures(standard.record, run.record).filter(isOwn);
  if (failures.length > 0) return failures;

  // Names can hold a time or a random value, and many runners name only failures. So counts decide.
  const lost = passedIn(standard.read) - passedIn(run.read);
  const skipped = new Set(testsThat("skipped", run.read).map(({ id }) => id));
  const missing = named.filter((id) => !now.has(id) && (lost > 0 || skipped.has(id)));
  if (missing.length > 0) return missing;

  return lost > 0 ? [`${command} (fewer tests pass)`] : [];
}

/** Documentation tests are part of the source, so each fix has its own. */
function isOwn(id: string): boolean {
  return !isDocumentationTest(id);
}

function passing(read: TestOutput): string[] {
  return testsThat("passed", read)
    .map(({ id }) => id)
    .filter(isOwn);
}

function passedIn(read: TestOutput): number {
  // Two documentation tests can have one name, so with any of those the runner's count is no use.
  return read.tests.every(({ id }) => isOwn(id)) ? totalsOf(read).passed : passing(read).length;
}
