import { isTestPath } from "../test-path.js";
import { isAskedFor, requestsIn } from "./asked-for.js";
import { compareTests } from "./compare-tests.js";
import { findLoosenedConfig, isConfig } from "./config.js";
import { isJudging, type Renames } from "./difference.js";
import type { ChangedFile, Finding, WeakeningKind } from "./finding.js";
import { findRewrites, isRecorded } from "./recorded.js";
import { findNewSuppressions, suppressionsIn } from "./suppressions.js";
import { testsIn } from "./test-file.js";
import { languageOf, lex, type Source } from "./tokens.js";

export interface Weakening {
  kind: WeakeningKind;
  path: string;
  /** In the new text, or in the old one for something that is gone. */
  line?: number;
  /** One sentence that says what was seen. It quotes the repository, so it is untrusted text. */
  message: string;
  /** The task's text itself asks for this very change. */
  expected: boolean;
}

const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|dist)\/|\.min\.js$/;

export function isWorthReading(path: string): boolean {
  return (
    !NOT_OURS.test(path) && (languageOf(path) !== undefined || isConfig(path) || isRecorded(path))
  );
}

/**
 * The ways in which a change makes the project's checks easier to pass.
 * A renamed file is given as one that was deleted and one that is new.
 */
export function findWeakenings(change: { files: ChangedFile[]; taskText: string }): Weakening[] {
  const files = change.files.filter(
    ({ path, before, after }) => before !== after && isWorthReading(path),
  );
  const [before, after] = [sourcesOf(files, "before"), sourcesOf(files, "after")];

  const tests = (sources: Sources) => [...sources].flatMap((each) => testsIn(...each));
  const suppressions = (sources: Sources) =>
    [...sources].flatMap((each) => suppressionsIn(...each));

  const findings = [
    ...compareTests(tests(before), tests(after), renamesBetween(before, after)),
    ...findRewrites(files),
    ...findLoosenedConfig(files.filter(({ path }) => !isRecorded(path))),
    ...findNewSuppressions(suppressions(before), suppressions(after)),
  ];

  return merge(findings, requestsIn(change.taskText));
}

type Sources = Map<string, Source>;

function sourcesOf(files: ChangedFile[], version: "before" | "after"): Sources {
  const sources: Sources = new Map();

  for (const { path, [version]: text } of files) {
    const language = languageOf(path);
    if (language && text !== undefined && !isRecorded(path)) sources.set(path, lex(text, language));
  }
  return sources;
}

function renamesBetween(before: Sources, after: Sources): Renames {
  const [old, current] = [productNames(before), productNames(after)];

  return {
    from: new Set([...old].filter((name) => !current.has(name))),
    to: new Set([...current].filter((name) => !old.has(name))),
  };
}

function productNames(sources: Sources): Set<string> {
  const names = new Set<string>();

  for (const [path, { tokens, language }] of sources) {
    if (isTestPath(path)) continue;

    for (const [index, { kind, text }] of tokens.entries()) {
      // What follows `#[test]` or `#[cfg(test)]` is not the product.
      if (language === "rust" && text === "test" && /^[[(]$/.test(tokens[index - 1]?.text ?? ""))
        break;
      if (kind === "word" && !isJudging(text)) names.add(text);
    }
  }
  return names;
}

/** A mark on a group is found once for each of its tests, and is reported once. */
function merge(findings: Finding[], requests: string[]): Weakening[] {
  const merged = new Map<string, Weakening>();

  for (const finding of findings) {
    const { kind, path, line, message } = finding;
    const isMark = /^(?:skipped_test|focused_test|expected_failure|early_return)$/.test(kind);
    const key = JSON.stringify([kind, path, isMark ? line : [line, message]]);
    const expected = isAskedFor(finding, requests);
    const earlier = merged.get(key);

    if (!earlier || (earlier.expected && !expected))
      merged.set(key, { kind, path, ...(line && { line }), message, expected });
  }
  return [...merged.values()];
}
