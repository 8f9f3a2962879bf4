// What a criterion asks for. People write criteria as sentences, so their words are all there is to
// go by. A kind can only keep a criterion out of the count: it never makes one proven.

import { type Criterion, isTitle } from "../../domain/task.js";
import { isSourcePath } from "../../ecosystems/file-kinds.js";
import type { Claim } from "../../proof/request.js";

const DOCS = "(?:docs|documentation|readme|changelog|release notes)";

/** The documents must be what changes. "Parse as the docs say" is about code. */
const ABOUT_DOCS = new RegExp(
  [
    `^\\W*(?:the |an? |our )?(?:\\w+ )?${DOCS}\\b`,
    `\\b(?:update|extend|write|add)\\w* (?:the |an? |some )?(?:\\w+ )?${DOCS}\\b`,
    `\\b(?:mention|describe|explain|note|list|add)\\w* .*\\b(?:in|to) (?:the )?${DOCS}\\b`,
    "^\\W*document\\b|\\b(?:is|are|be) documented\\W*$",
  ].join("|"),
  "i",
);

/** "Still crashes" and "keeps failing" report a bug, so those words alone are not enough. */
const AS_BEFORE = new RegExp(
  [
    "\\b(?:as before|as it did|no regressions?|existing (?:tests|behaviou?r))\\b",
    "\\b(?:is|are|be|stays?|remains?) (?:unchanged|unaffected)\\b",
    "\\b(?:still|keeps?|continues? to) (?:work|pass|hold)",
    "\\b(?:should|must) (?:still|keep|continue to)\\b",
  ].join("|"),
  "i",
);

/** `paths` are those that the work changes. */
export function claimOf(criterion: Criterion, goal: string, paths: readonly string[]): Claim {
  const { id, text, check, pinned, feedback } = criterion;
  const claim = { id, text, check, pinned };

  if (feedback) return { ...claim, kind: "feedback" };
  if (pinned) return claim;
  // A bug's title may use any of these words: "Changelog parser drops the last entry".
  if (isTitle(criterion, { goal }) && paths.some(isSourcePath)) return claim;
  if (ABOUT_DOCS.test(text)) return { ...claim, kind: "docs" };
  return AS_BEFORE.test(text) ? { ...claim, kind: "unchanged" } : claim;
}
