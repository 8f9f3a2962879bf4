import type { Fingerprint } from "../../../../domain/ci-check.js";
import { says } from "../../../../ecosystems/phrases.js";

const LONGEST_MARK = 300;

const ERROR =
  /(?:Error|Exception)\b|\b(?:error|fatal|panic(?:ked)?|fail(?:ed|ure)?|not ok|ERR!?|not found|denied)\b|[✖✕✗×●]|^E {2}/i;
const HARMLESS =
  /^\s*(?:ok\b|[✓✔√]|PASS\b|warn|##\[(?:warning|debug))|\bPASSED\b|\.\.\. ok$|\b0 (?:errors|failed|failures)\b|\bfail 0$/i;

/** Lines that say that something failed, or how much, but not what. */
const GENERIC = [
  /^(?:Error: )?Process completed with exit code/,
  /^\W*(?:(?:your|the|this|some|\d+) )?(?:\w+ )?(?:has |have )?(?:fail(?:ed|ure)|error(?:ed)?)(?: on \w+)?\W*$/i,
  /^\W*fail \d+$/,
  /\b\d+ passed\b/,
];

const VOLATILE: [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[T ][\d:._]+Z?|\b\d\d:\d\d:\d\d[\d.]*/g, "<time>"],
  [/(?<![\d.])\d[\d.]* ?(?:ms|s|secs?|seconds|min)\b/g, "<duration>"],
  [/\b0x[\da-f]+|\b[\da-f]{8}-[\da-f-]{27}\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b/gi, "<id>"],
  // A checkout lies elsewhere on each machine, and an edit above an error moves its line.
  [/(?<![\w./:-])(?:file:\/\/)?\/(?:[^\s/]+\/)+/g, ""],
  [/:\d+(?::\d+)?\b|\(\d+,\d+\)|^\d+:\d+\b|(?<=\bline|^not ok) \d+/g, ""],
  [/\s+/g, " "],
];

export function looksLikeError(line: string): boolean {
  if (line.startsWith("##[error]")) return true;
  return ERROR.test(line) && !HARMLESS.test(line) && !says("harmless", line);
}

/** The line without what differs between two runs of one failure. Empty if nothing telling is left. */
export function normalise(line: string): string {
  const text = line.replace("##[error]", "").trim().slice(0, LONGEST_MARK);
  if (GENERIC.some((pattern) => pattern.test(text)) || says("untelling", text)) return "";

  return VOLATILE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text).trim();
}

export function joinFingerprints(parts: readonly Fingerprint[]): Fingerprint {
  const sorted = (marks: string[]): string[] => [...new Set(marks)].filter(Boolean).sort();

  return {
    tests: sorted(parts.flatMap(({ tests }) => tests)),
    errors: sorted(parts.flatMap(({ errors }) => errors)),
  };
}

/** The failing tests, or else the error lines. */
export function marksOf({ tests, errors }: Fingerprint): string[] {
  return tests.length > 0 ? tests : errors;
}

/** Two failures of which nothing is known are not the same. */
export function isSameFailure(a: Fingerprint, b: Fingerprint): boolean {
  const [ours, theirs] = [marksOf(a), marksOf(b)];
  return (
    ours.length > 0 && ours.length === theirs.length && ours.every((it, at) => it === theirs[at])
  );
}

/** Whether any test or error is in both. A sandbox seldom fails in exactly the words that CI does. */
export function overlaps(a: Fingerprint, b: Fingerprint): boolean {
  const kind = a.tests.length > 0 && b.tests.length > 0 ? "tests" : "errors";
  const theirs = new Set(b[kind]);
  return a[kind].some((mark) => theirs.has(mark));
}
