// Whether a task's text asks for a change. A wrong "yes" hides a weakening and a wrong "no" costs
// one sentence of explanation, so only a plain request that names its object counts.
import type { Sign, WeakeningKind } from "./finding.js";

const REMOVE = "remove|delete|drop";
const UPDATE = "update|change|regenerate|rewrite";
const VERBS: Partial<Record<WeakeningKind, string>> = {
  deleted_test: REMOVE,
  removed_assertion: `(?:${REMOVE}) (?:the |an? )?(?:\\S+ )?(?:assertion|check|case)s?`,
  skipped_test: "skip|disable|quarantine",
  expected_failure: "xfail|mark(?=.* (?:xfail|expected to fail))",
  changed_assertion: UPDATE,
  rewritten_snapshot: `${UPDATE}|${REMOVE}`,
  rewritten_fixture: `${UPDATE}|${REMOVE}`,
  loosened_config: `disable|turn off|lower|relax|exclude|ignore|${REMOVE}`,
  suppression: "suppress|silence",
};
const DOUBT = /\b(?:not|never|no|without|unless|except|if|but|keep|avoid)\b|n['’]t\b|\?/;

/** The clauses of a task that may be requests, in lower case. */
export function requestsIn(taskText: string): string[] {
  return taskText
    .toLowerCase()
    .split(/\n|(?<=[.;!?]) /)
    .filter((sentence) => sentence.length < 400 && !DOUBT.test(sentence))
    .flatMap((sentence) => sentence.split(/,? (?:and|then|so|because) /))
    .map((clause) =>
      clause.replace(/[`"']/g, "").replace(/^[\s\d.*#-]*(?:\[[ x]\] )?(?:please |also )*/, ""),
    )
    .slice(0, 500);
}

export function isAskedFor(finding: Sign, requests: string[]): boolean {
  const verbs = VERBS[finding.kind];
  if (!verbs) return false;

  const command = new RegExp(`^(?:${verbs}) `);
  return requests.some(
    (request) =>
      (command.test(request) && names(request, finding)) || asksForValue(request, finding),
  );
}

function names(request: string, { kind, path, subject = "" }: Sign): boolean {
  const file = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const name = subject.toLowerCase();

  // "Remove the legacy flag" does not ask to delete a test that is called "legacy flag".
  const isAboutIt = kind === "loosened_config" || request.includes("test");
  if (name.length >= 6 && isAboutIt && position(request, name) >= 0) return true;

  // "Remove one test from a file" names the file, but does not ask for everything in it.
  const whole = kind === "suppression" ? request : request.replace(/ (?:from|in|of) .*/, "");
  return (
    kind !== "loosened_config" &&
    (position(whole, file) >= 0 || position(whole, path.toLowerCase()) >= 0)
  );
}

/** "Should return 404 instead of 400", or "change it from 400 to 404". */
function asksForValue(request: string, { values }: Sign): boolean {
  if (!values?.from || !values.to) return false;

  const [from, to] = [values.from.toLowerCase(), values.to.toLowerCase()];
  const wish = request.search(
    /\b(?:should|must)\b|^(?:change|raise|lower|increase|reduce|rename|use|return)\b/,
  );
  const phrases = [
    `from ${from} to ${to}`,
    `${to} instead of ${from}`,
    `${to} rather than ${from}`,
  ];

  return wish >= 0 && phrases.some((phrase) => position(request, phrase) > wish);
}

/** Where a phrase stands as whole words, or -1. */
function position(text: string, phrase: string): number {
  const index = text.indexOf(phrase);
  const isWhole =
    !/[\w/.-]/.test(text[index - 1] ?? "") && !/^\.?\w/.test(text.slice(index + phrase.length));
  return isWhole ? index : -1;
}
