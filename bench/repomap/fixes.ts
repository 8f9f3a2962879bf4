import { purposeOf } from "../../src/repomap/purpose.js";
import { git } from "./source.js";

const FIX = /\bfix(?:e[sd])?\b/i;
const NOT_ABOUT_BEHAVIOUR = /\b(?:typos?|spelling|lint\w*|docs?|comments?|tests?|ci|revert)\b/i;
const MAX_CHANGED = 5;

export interface Fix {
  subject: string;
  parent: string;
  /** The source files that it modified. */
  changed: string[];
}

/** The newest commits that say "fix" and modify one to five source files. */
export function fixesOf(dir: string, count: number): Fix[] {
  const format = ["--format=%x00%P %s", "--name-only", "--no-renames", "--diff-filter=M"];

  return git(dir, "log", "--no-merges", "--max-count=4000", ...format)
    .split("\0")
    .slice(1)
    .map((entry) => {
      const [head = "", ...paths] = entry.split("\n");
      const changed = paths.filter((path) => purposeOf(path) === "source");
      return { parent: head.slice(0, 40), subject: head.slice(41), changed };
    })
    .filter(({ subject }) => FIX.test(subject) && !NOT_ABOUT_BEHAVIOUR.test(subject))
    .filter(({ changed }) => changed.length > 0 && changed.length <= MAX_CHANGED)
    .slice(0, count);
}
