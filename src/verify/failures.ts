import type { CommandRecord } from "../core/evidence.js";

const MOST_TESTS = 500;
const LONGEST_LINE = 500;

/** How common runners name a failing test. The first group is the name. */
const FAILING_TEST = [
  /^\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)$/, // TAP: node:test, tape
  /^\s*✖ (?!failing tests:|\d+ problems?)(.+?)(?: \([\d.]+ms\))?$/, // node:test
  /^\s*FAIL +(.+?)(?: \([\d.]+ m?s\))?$/, // vitest, and jest's files
  /^\s*● (?!Console$)(.+)$/, // jest
  /^\s{4,}\d+\) (.+)$/, // mocha
  /^(?:FAILED|ERROR) (\S+::\S+|\S+\.py)/, // pytest
  /^(?:FAIL|ERROR): (\w+ \(.+\))/, // unittest
  /^\s*--- FAIL: (\S+)/, // go test
  /^test (\S+) \.\.\. FAILED$/, // cargo
];

const ERROR_LINE = /error|fail|exception|panic/i;
const NOISE = /^\s*(?:$|ok\b|pass|✓|✔|#|>|at |npm (?:error|ERR!))/i;

export function failingTests(output: string): string[] {
  const names = output
    .split("\n")
    .filter((line) => line.length <= LONGEST_LINE)
    .flatMap((line) => FAILING_TEST.flatMap((pattern) => pattern.exec(line)?.[1]?.trim() ?? []));

  return [...new Set(names)].slice(0, MOST_TESTS);
}

/** Whether `after` shows nothing wrong that `before` did not. An old failure excuses only itself. */
export function failsTheSameWay(before: CommandRecord, after: CommandRecord): boolean {
  if (before.status !== after.status) return false;

  if (before.failingTests.length > 0) {
    // A runner that crashes before it can name any test has not failed in the old way.
    const isOld = (test: string): boolean => before.failingTests.includes(test);
    return after.failingTests.length > 0 && after.failingTests.every(isOld);
  }
  if (after.failingTests.length > 0) return false;

  const known = symptoms(before.output);
  return [...symptoms(after.output)].every(([line, times]) => times <= (known.get(line) ?? 0));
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
