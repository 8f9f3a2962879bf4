import type { InspectedChange } from "../domain/change.js";
import type { RevisedCode } from "../domain/lesson.js";
import type { ReviewThread } from "../domain/review.js";
import type { FeedbackItem } from "../domain/task.js";

/** A review comment's hunk ends at the line that it is about, and can begin far above. */
const NEAR_COMMENT = 12;

/** A revision, and the same read backwards, whose added lines are those that it removed. */
export interface Revision {
  forward: readonly InspectedChange[];
  backward: readonly InspectedChange[];
}

/** What a revision did to the code that a remark is about. One without a place is about all of it. */
export function revisedCode(
  { path, hunk }: Pick<FeedbackItem, "path" | "hunk">,
  { forward, backward }: Revision,
): RevisedCode[] {
  const shown = hunk === undefined ? undefined : linesShown(hunk);
  const linesOf = (change?: InspectedChange): string[] =>
    change?.added.map(({ text }) => text.trim()) ?? [];
  const removed = new Map(backward.map((change) => [change.path, change]));

  return forward
    .filter((change) => !change.binary && (path === undefined || change.path === path))
    .map((change) => ({
      path: change.path,
      objected: linesOf(removed.get(change.path)).filter((line) => shown?.includes(line) ?? true),
      replacement: linesOf(change),
    }));
}

/** The same for a thread that no run answered, from its file as the pull request left it. */
export function codeAroundThread(
  { path, line = 1, hunk }: ReviewThread,
  file: string,
): RevisedCode[] {
  const now = file.split("\n").map((row) => row.trim());
  const shown = linesShown(hunk);
  const objected = shown.filter((row) => !now.includes(row));
  const around = now.slice(Math.max(line - 1 - NEAR_COMMENT, 0), line + NEAR_COMMENT);

  const replacement = around.filter((row) => !shown.includes(row));
  return objected.length > 0 ? [{ path, objected, replacement }] : [];
}

function linesShown(hunk: string): string[] {
  return hunk
    .split("\n")
    .filter((row) => /^[+ ]/.test(row))
    .slice(-NEAR_COMMENT)
    .map((row) => row.slice(1).trim());
}

export function redactCode(
  revised: readonly RevisedCode[],
  redact: (text: string) => string,
): RevisedCode[] {
  // Joined, because a private key spans lines.
  const clean = (rows: string[]): string[] => redact(rows.join("\n")).split("\n").filter(Boolean);

  return revised.map(({ path, objected, replacement }) => ({
    path,
    objected: clean(objected),
    replacement: clean(replacement),
  }));
}
