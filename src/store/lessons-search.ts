import { and, arrayOverlaps, desc, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Lesson, rootOf, withFolders } from "../core/lesson.js";
import type { Memory } from "../core/memory-port.js";
import { storableText } from "./columns.js";
import type { Db } from "./db.js";
import { LESSON_COLUMNS, lessonOf } from "./lessons.js";
import { lessons } from "./lessons-schema.js";

/** Well over what fits in a prompt, since paths reorder them. */
const MOST_FOUND = 100;
const MOST_NEAR = 200;

const scoresSchema = z.array(z.object({ number: z.number(), score: z.number() }));

/** One repository's active lessons. No query here can see another's. */
export function storedMemory(db: Db, repositoryId: string): Memory {
  async function active(condition: SQL, most?: number): Promise<Lesson[]> {
    const query = db
      .select(LESSON_COLUMNS)
      .from(lessons)
      .where(and(eq(lessons.repositoryId, repositoryId), eq(lessons.state, "active"), condition))
      .orderBy(desc(sql`length(${lessons.roots}[1])`), desc(lessons.number));

    return (await (most ? query.limit(most) : query)).map(lessonOf);
  }

  return {
    async search(words) {
      const { rows } = await db.execute(scoring(repositoryId, words));
      const scores = scoresSchema.parse(rows);
      const numbers = scores.map(({ number }) => number);
      const found = await active(inArray(lessons.number, numbers));

      return scores.flatMap(({ number, score }) => {
        const lesson = found.find(({ id }) => id === `L${number}`);
        return lesson ? [{ lesson, score }] : [];
      });
    },

    near(paths) {
      const folders = [...withFolders(paths.map(rootOf))].map(storableText);
      return active(arrayOverlaps(lessons.roots, folders), MOST_NEAR);
    },

    enforced: () => active(isNotNull(lessons.forbid)),
  };
}

/**
 * BM25 over PostgreSQL's stemmed words. `ts_rank` takes no account of how common a word is, so it
 * would let "file" and "error" outweigh the one rare word that a task and its lesson share.
 */
function scoring(repositoryId: string, words: readonly string[]): SQL {
  return sql`
    with asked as materialized (
      select lexeme, 1 + ln(cardinality(positions)) as weight
      from unnest(to_tsvector('english', ${words.join(" ")}))
    ), known as materialized (
      select number, words, length(words) as size from lessons
      where repository_id = ${repositoryId} and state = 'active'
    ), whole as (
      select count(*)::float8 as total, avg(size)::float8 as usual from known
    ), hits as materialized (
      select number, size, lexeme
      from (select number, size, unnest(tsvector_to_array(words)) as lexeme from known) held
      where (lexeme in (select lexeme from asked)) is true
    ), worth as materialized (
      select lexeme, weight * ln(1 + (total - holders + 0.5) / (holders + 0.5)) as worth, usual
      from (select lexeme, count(*)::float8 as holders from hits group by lexeme) counted
      join asked using (lexeme) cross join whole
    )
    select number, sum(worth / (1.3 + 0.9 * size / usual)) as score
    from hits join worth using (lexeme)
    group by number order by score desc, number desc limit ${MOST_FOUND}`;
}
