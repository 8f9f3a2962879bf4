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
const NOISE = /^\s*(?:ok\b|✓|✔|#|>|at |npm (?:error|ERR!))/;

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

  const known = symptoms(before);
  const found = symptoms(after);

  // A runner that crashes before it can name any test has not failed in the old way.
  if (before.failingTests.length > 0 && after.failingTests.length === 0) return false;
  return [...found].every((symptom) => known.has(symptom));
}

function symptoms({ failingTests, output }: CommandRecord): Set<string> {
  if (failingTests.length > 0) return new Set(failingTests);

  // Line numbers, counts and timings differ between two runs of one failure.
  const errors = output.split("\n").filter((line) => ERROR_LINE.test(line) && !NOISE.test(line));
  return new Set(errors.map((line) => line.replace(/\d+/g, "0").replace(/\s+/g, " ").trim()));
}
