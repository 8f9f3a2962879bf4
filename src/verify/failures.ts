import type { CommandRecord } from "../core/evidence.js";

const ERROR_LINE = /error|fail|exception|panic/i;
const NOISE = /^\s*(?:$|ok\b|pass|✓|✔|#|>|at |npm (?:error|ERR!))/i;

/** The tests that failed, and the test files that could not be loaded. */
export function namedFailures({ failingTests, unloadable = [] }: CommandRecord): string[] {
  return [...failingTests, ...unloadable];
}

export function newFailures(before: CommandRecord | undefined, after: CommandRecord): string[] {
  const old = new Set(before && namedFailures(before));
  return namedFailures(after).filter((name) => !old.has(name));
}

/** Whether `after` shows nothing wrong that `before` did not. An old failure excuses only itself. */
export function failsTheSameWay(before: CommandRecord, after: CommandRecord): boolean {
  if (before.status !== after.status || newFailures(before, after).length > 0) return false;

  // A runner that crashes before it can name any test has not failed in the old way.
  if (namedFailures(before).length > 0 && namedFailures(after).length === 0) return false;

  // Some runners count more failures than they name, or give two tests one name.
  if ((after.totals?.failed ?? 0) > (before.totals?.failed ?? Number.POSITIVE_INFINITY))
    return false;
  if (after.failingTests.length > 0) return true;

  const known = symptoms(before.output);
  return [...symptoms(after.output)].every(([line, times]) => times <= (known.get(line) ?? 0));
}

/** Two runs of a command on the base as one record: what failed in either is an old failure. */
export function mergeRuns(first: CommandRecord, second: CommandRecord): CommandRecord {
  if (second.status === "passed") return first;
  if (first.status === "passed") return second;

  const failingTests = [...new Set([...first.failingTests, ...second.failingTests])];
  const more = failingTests.length - first.failingTests.length;
  if (more === 0) return first;

  const totals = first.totals && { ...first.totals, failed: first.totals.failed + more };
  return { ...first, failingTests, totals };
}

/** How often each line occurs that speaks of an error or, if none does, each line at all. */
function symptoms(output: string): Map<string, number> {
  const lines = output.split("\n").filter((line) => !NOISE.test(line));
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  const counts = new Map<string, number>();

  for (const line of errors.length > 0 ? errors : lines) {
    // Line numbers, counts and timings differ between two runs of one failure.
    const shape = line
      .replace(/\d[\d.]*/g, "0")
      .replace(/\s+/g, " ")
      .trim();
    counts.set(shape, (counts.get(shape) ?? 0) + 1);
  }
  return counts;
}
