import { and, eq } from "drizzle-orm";
import type { Db } from "./db.js";
import { feedback } from "./schema.js";

export type StoredFeedback = typeof feedback.$inferSelect;
export type NewFeedback = typeof feedback.$inferInsert;

/** Safe to repeat. */
export async function recordFeedback(db: Db, items: NewFeedback[]): Promise<void> {
  if (items.length > 0) await db.insert(feedback).values(items).onConflictDoNothing();
}

export function feedbackOnPull(
  db: Db,
  repositoryId: string,
  pullNumber: number,
): Promise<StoredFeedback[]> {
  return db
    .select()
    .from(feedback)
    .where(and(eq(feedback.repositoryId, repositoryId), eq(feedback.pullNumber, pullNumber)))
    .orderBy(feedback.createdAt, feedback.itemId);
}
