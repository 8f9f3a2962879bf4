import { and, eq, inArray, isNull, ne, type SQL, sql } from "drizzle-orm";
import { type Lesson, type LessonDraft, rootOf, wordsOfLesson } from "../../domain/lesson.js";
import type { Db } from "../database/db.js";
import {
  type LessonState,
  lessons,
  lessonUses,
  memories,
  type UseKind,
} from "../schema/lesson-tables.js";

export interface StoredLesson extends Lesson {
  state: LessonState;
  ending: string | null;
  /** The id of the lesson that took its place. */
  replacedBy: string | null;
  pullNumber: number | null;
  listed: boolean;
  cause: string | null;
  pathsSeen: boolean;
}

export interface CountedLesson extends StoredLesson {
  counts: Record<UseKind, number>;
}

export interface Origin {
  cause?: string;
  /** Makes it a candidate, which waits for this pull request's merge. */
  pullNumber?: number;
}

const { number, kind, text, paths, forbid, author, url, date } = lessons;
export const LESSON_COLUMNS = { number, kind, text, paths, forbid, author, url, date };

type LessonRow = Pick<typeof lessons.$inferSelect, keyof typeof LESSON_COLUMNS>;

export function lessonOf({ number, forbid, url, ...row }: LessonRow): Lesson {
  return { ...row, id: `L${number}`, forbid: forbid ?? undefined, url: url ?? undefined };
}

function numberOf(id: string): number {
  return Number(id.slice(1));
}

function withIds(repositoryId: string, ids: readonly string[]): SQL | undefined {
  return and(eq(lessons.repositoryId, repositoryId), inArray(lessons.number, ids.map(numberOf)));
}

/** The repository must be known to `memories`, whose row hands out the numbers. */
export async function addLesson(
  tx: Db,
  repositoryId: string,
  draft: LessonDraft,
  origin: Origin = {},
): Promise<Lesson> {
  const [taken] = await tx
    .update(memories)
    .set({ lastNumber: sql`${memories.lastNumber} + 1` })
    .where(eq(memories.repositoryId, repositoryId))
    .returning({ number: memories.lastNumber });
  if (!taken) throw new Error(`Repository ${repositoryId} has no memory.`);

  await tx.insert(lessons).values({
    ...draft,
    ...origin,
    ...taken,
    repositoryId,
    state: origin.pullNumber === undefined ? "active" : "candidate",
    roots: draft.paths.length > 0 ? draft.paths.map(rootOf) : [""],
    words: sql`strip(to_tsvector('english', ${wordsOfLesson(draft).join(" ")}))`,
  });
  return { ...draft, id: `L${taken.number}` };
}

/** Oldest first, ended ones included. */
export async function listLessons(db: Db, repositoryId: string): Promise<StoredLesson[]> {
  const { state, ending, pullNumber, listed, cause, pathsSeen } = lessons;
  const standing = { state, ending, pullNumber, listed, cause, pathsSeen };
  const rows = await db
    .select({ lesson: LESSON_COLUMNS, standing, next: lessons.replacedBy })
    .from(lessons)
    .where(eq(lessons.repositoryId, repositoryId))
    .orderBy(lessons.number);

  return rows.map((row) => ({
    ...lessonOf(row.lesson),
    ...row.standing,
    replacedBy: row.next === null ? null : `L${row.next}`,
  }));
}

export async function listWithCounts(db: Db, repositoryId: string): Promise<CountedLesson[]> {
  const uses = await db
    .select({ number: lessonUses.number, kind: lessonUses.kind, count: sql<number>`count(*)::int` })
    .from(lessonUses)
    .where(eq(lessonUses.repositoryId, repositoryId))
    .groupBy(lessonUses.number, lessonUses.kind);
  const totals = new Map(uses.map((use) => [`L${use.number} ${use.kind}`, use.count]));

  return (await listLessons(db, repositoryId)).map((lesson) => {
    const of = (use: UseKind): number => totals.get(`${lesson.id} ${use}`) ?? 0;
    const counts = {
      recalled: of("recalled"),
      applied: of("applied"),
      caught: of("caught"),
      repeated: of("repeated"),
    };
    return { ...lesson, counts };
  });
}

/** A lesson that has ended stays as it is, so that nothing revives what a person has forgotten. */
export async function updateLessons(
  db: Db,
  repositoryId: string,
  ids: readonly string[],
  changes: Partial<Pick<StoredLesson, "state" | "ending" | "forbid" | "listed" | "pathsSeen">>,
): Promise<void> {
  if (ids.length === 0) return;

  await db
    .update(lessons)
    .set(changes)
    .where(and(withIds(repositoryId, ids), ne(lessons.state, "ended")));
}

/** The rows stay, as history. */
export function endLessons(
  db: Db,
  repositoryId: string,
  ids: readonly string[],
  ending: string,
): Promise<void> {
  return updateLessons(db, repositoryId, ids, { state: "ended", ending });
}

/**
 * Ends a lesson in favour of another. One that has ended with no replacement is tied to it too, or
 * bringing that one back would make both active.
 */
export async function replaceLesson(
  db: Db,
  repositoryId: string,
  id: string,
  by: string,
): Promise<void> {
  const ending = sql`concat_ws('; ', ${lessons.ending}, ${`replaced by ${by}`}::text)`;

  await db
    .update(lessons)
    .set({ state: "ended", ending, replacedBy: numberOf(by) })
    .where(and(withIds(repositoryId, [id]), isNull(lessons.replacedBy)));
}

/** All of a repository's lessons. Until the transaction ends, another such call waits. */
export async function lockLessons(tx: Db, repositoryId: string): Promise<StoredLesson[]> {
  await tx.select().from(memories).where(eq(memories.repositoryId, repositoryId)).for("update");
  return listLessons(tx, repositoryId);
}

/**
 * Only the operator may bring a lesson back. It counts as new, or the rule that retired it for age
 * or lost paths would do so again.
 */
export async function restoreLesson(tx: Db, repositoryId: string, id: string): Promise<void> {
  await tx
    .update(lessons)
    .set({
      state: "active",
      ending: null,
      replacedBy: null,
      pathsSeen: false,
      createdAt: sql`now()`,
    })
    .where(withIds(repositoryId, [id]));
}

/** Safe to repeat. */
export async function countUses(
  db: Db,
  repositoryId: string,
  cause: string,
  uses: Partial<Record<UseKind, readonly Lesson[]>>,
): Promise<void> {
  const rows = (["recalled", "applied", "caught", "repeated"] as const).flatMap((kind) =>
    (uses[kind] ?? []).map(({ id }) => ({ repositoryId, number: numberOf(id), kind, cause })),
  );
  if (rows.length > 0) await db.insert(lessonUses).values(rows).onConflictDoNothing();
}

/** Ends the lessons that have borne on nothing for so many days, and for so many runs. */
export async function retireIdle(
  db: Db,
  repositoryId: string,
  { days, runs }: { days: number; runs: number },
): Promise<void> {
  const since = sql`least(
    now() - make_interval(days => ${days}),
    coalesce((select created_at from runs where repository_id = ${repositoryId}
      and kind <> 'verify' order by ordinal desc offset ${runs} limit 1), '-infinity'))`;

  await db.execute(sql`
    update lessons set state = 'ended', ending = ${`retired: it did not apply for ${days} days`}
    where repository_id = ${repositoryId} and state = 'active' and created_at < ${since}
      and not exists (
        select from lesson_uses used
        where used.repository_id = lessons.repository_id and used.number = lessons.number
          and used.kind <> 'recalled' and used.at >= ${since})`);
}
