import type { Lesson } from "./lesson.js";

export interface ScoredLesson {
  lesson: Lesson;
  score: number;
}

/** One repository's active lessons. A run only reads them: what it proposes goes in its log. */
export interface Memory {
  /**
   * The lessons that share most with these words, best first. A repeated word counts for more.
   * With `paths`, lessons that are not near them may be left out.
   */
  search(words: readonly string[], paths?: readonly string[]): Promise<ScoredLesson[]>;
  /** Lessons that may cover one of these paths, those for the whole repository included. */
  near(paths: readonly string[]): Promise<Lesson[]>;
  /** Every lesson that has a pattern. */
  enforced(): Promise<Lesson[]>;
}
