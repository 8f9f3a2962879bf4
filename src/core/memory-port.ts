import type { Lesson } from "./lesson.js";

/** One repository's active lessons. A run only reads them: what it proposes goes in its log. */
export interface Memory {
  /** The lessons that share most with these words, best first. A repeated word counts for more. */
  search(words: readonly string[]): Promise<{ lesson: Lesson; score: number }[]>;
  /** Lessons that may cover one of these paths, those for the whole repository included. */
  near(paths: readonly string[]): Promise<Lesson[]>;
  /** Every lesson that has a pattern. */
  enforced(): Promise<Lesson[]>;
}
