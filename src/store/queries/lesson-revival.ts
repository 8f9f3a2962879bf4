// What only the operator may do to lessons: change those that have ended.
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { lessons, memories } from "../schema/lesson-tables.js";
import { listLessons, type StoredLesson } from "./lessons.js";

/** All of a repository's lessons. Until the transaction ends, another such call waits. */
export async function lockLessons(tx: Db, repositoryId: string): Promise<StoredLesson[]> {
  await tx.select().from(memories).where(eq(memories.repositoryId, repositoryId)).for("update");
  return listLessons(tx, repositoryId);
}

/** It counts as new, or the rule that retired it for age or lost paths would do so again. */
export async function restoreLesson(tx: Db, repositoryId: string, id: string): Promise<void> {
  await tx
    .update(lessons)
    .set({ state: "active", ending: null, pathsSeen: false, createdAt: sql`now()` })
    .where(withId(repositoryId, id));
}

export async function setEnding(
  tx: Db,
  repositoryId: string,
  id: string,
  ending: string,
): Promise<void> {
  await tx.update(lessons).set({ state: "ended", ending }).where(withId(repositoryId, id));
}

function withId(repositoryId: string, id: string): SQL | undefined {
  return and(eq(lessons.repositoryId, repositoryId), eq(lessons.number, Number(id.slice(1))));
}
