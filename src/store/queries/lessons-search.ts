import { and, arrayOverlaps, desc, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Lesson, rootOf, withFolders } from "../../domain/lesson.js";
import type { Memory } from "../../domain/memory-port.js";
import type { Db } from "../database/db.js";
import { storableText } from "../schema/columns.js";
import { lessons } from "../schema/lesson-tables.js";
import { LESSON_COLUMNS, lessonOf } from "./lessons.js";

/** Well over what fits in a prompt, since paths reorder them. */
const MOST_FOUND = 100;
const MOST_NEAR = 400;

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
    async search(words, paths) {
      const { rows } = await db.execute(scoring(repositoryId, words, paths && nearTo(paths)));
      const scores = scoresSchema.parse(rows);
      const numbers = scores.map(({ number }) => number);
      const found = await active(inArray(lessons.number, numbers));

      return scores.flatMap(({ number, score }) => {
        const lesson = found.find(({ id }) => id === `L${number}`);
        return lesson ? [{ lesson, score }] : [];
      });
    },

    near: (paths) => active(nearTo(paths), MOST_NEAR),
    enforced: () => active(isNotNull(lessons.forbid)),
  };
}

function nearTo(paths: readonly string[]): SQL {
  return arrayOverlaps(lessons.roots, [...withFolders(paths.map(rootOf))].map(storableText));
}

/**
 * BM25 over PostgreSQL's stemmed words. `ts_rank` takes no account of how common a word is, so it
 * would let "file" and "error" outweigh the one rare word that a task and its lesson share.
 *
 * A word also counts for less with each better lesson that has it. Otherwise thirty lessons about
 * the task's main noun fill the budget, and those about the rest of it are never seen.
 */
function scoring(repositoryId: string, words: readonly string[], among = sql`true`): SQL {
  return sql`
    with asked as materialized (
      select lexeme, 1 + ln(cardinality(positions)) as weight
      from unnest(to_tsvector('english', ${words.join(" ")}))
    ), known as materialized (
      select number, words, length(words) as size from lessons
      where repository_id = ${repositoryId} and state = 'active' and ${among}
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
    ), parts as (
      select number, lexeme, part, sum(part) over (partition by number) as plain
      from (select number, lexeme, worth / (1.3 + 0.9 * size / usual) as part
        from hits join worth using (lexeme)) weighed
    ), placed as (
      select number, part,
        row_number() over (partition by lexeme order by plain desc, number desc) - 1 as place
      from parts
    )
    select number, sum(part * power(0.9::float8, least(place, 50))) as score from placed
    group by number order by score desc, number desc limit ${MOST_FOUND}`;
}
