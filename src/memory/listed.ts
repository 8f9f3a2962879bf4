import { type Lesson, wordsOfLesson } from "../domain/lesson.js";
import type { Memory } from "../domain/memory-port.js";
import type { WrittenLesson } from "./markdown.js";

/** With no database there is no stemmer, so words that begin alike count as one. */
const STEM_LENGTH = 5;

/** The memory of a run that has a file of lessons and no database. */
export function listedMemory(written: readonly WrittenLesson[]): Memory {
  const ids = written.map(({ id }) => id);
  const numbered = !ids.includes(undefined) && new Set(ids).size === ids.length;
  const lessons: Lesson[] = written.map((lesson, index) => ({
    ...lesson,
    id: (numbered && lesson.id) || `L${index + 1}`,
  }));

  const holders = new Map<string, Lesson[]>();
  for (const lesson of lessons) {
    for (const stem of stemsOf(wordsOfLesson(lesson))) {
      const others = holders.get(stem);
      if (others) others.push(lesson);
      else holders.set(stem, [lesson]);
    }
  }

  return {
    async search(words) {
      const scores = new Map<Lesson, number>();

      for (const stem of stemsOf(words)) {
        const found = holders.get(stem) ?? [];
        const rarity = Math.log(1 + lessons.length / found.length);
        for (const lesson of found) scores.set(lesson, (scores.get(lesson) ?? 0) + rarity);
      }
      return [...scores]
        .map(([lesson, score]) => ({ lesson, score }))
        .sort((a, b) => b.score - a.score);
    },

    near: async () => lessons,
    enforced: async () => lessons.filter(({ forbid }) => forbid),
  };
}

function stemsOf(words: readonly string[]): Set<string> {
  const telling = words.filter((word) => word.length > 2);
  return new Set(telling.map((word) => word.replace(/s$/, "").slice(0, STEM_LENGTH)));
}
