import { and, eq, isNotNull, isNull, lt, ne, type SQL, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { feedback } from "../schema/tables.js";

export type StoredFeedback = typeof feedback.$inferSelect;
export type NewFeedback = typeof feedback.$inferInsert;

/** A model that cannot give a usable answer about one remark is not paid for it for ever. */
const MOST_BAD_ANSWERS = 3;

/** Safe to repeat. A retried run can answer an item that it had left unanswered. */
export async function recordFeedback(db: Db, items: NewFeedback[]): Promise<void> {
  if (items.length === 0) return;

  await db
    .insert(feedback)
    .values(items)
    .onConflictDoUpdate({
      target: [feedback.runId, feedback.itemId],
      set: {
        outcome: sql`excluded.outcome`,
        reply: sql`excluded.reply`,
        commitSha: sql`excluded.commit_sha`,
        code: sql`excluded.code`,
        judgedAt: null,
      },
      setWhere: sql`${feedback.outcome} = 'unanswered' and excluded.outcome <> 'unanswered'`,
    });
}

function select(db: Db, ...conditions: (SQL | undefined)[]): Promise<StoredFeedback[]> {
  return db
    .select()
    .from(feedback)
    .where(and(...conditions))
    .orderBy(feedback.createdAt, feedback.runId, feedback.itemId);
}

function onPull(repositoryId: string, pullNumber: number): SQL | undefined {
  return and(eq(feedback.repositoryId, repositoryId), eq(feedback.pullNumber, pullNumber));
}

function itself({ runId, itemId }: StoredFeedback): SQL | undefined {
  return and(eq(feedback.runId, runId), eq(feedback.itemId, itemId));
}

/** What runs have answered. */
export function feedbackOnPull(
  db: Db,
  repositoryId: string,
  pullNumber: number,
): Promise<StoredFeedback[]> {
  return select(db, onPull(repositoryId, pullNumber), ne(feedback.outcome, "unanswered"));
}

export async function recordPullOutcome(
  db: Db,
  repositoryId: string,
  pullNumber: number,
  pullOutcome: "merged" | "closed",
): Promise<void> {
  await db.update(feedback).set({ pullOutcome }).where(onPull(repositoryId, pullNumber));
}

/** Writers' remarks that the learning call has not yet judged, oldest first. */
export function feedbackToLearnFrom(db: Db, repositoryId: string): Promise<StoredFeedback[]> {
  return select(
    db,
    eq(feedback.repositoryId, repositoryId),
    ne(feedback.words, ""),
    isNull(feedback.judgedAt),
    lt(feedback.badAnswers, MOST_BAD_ANSWERS),
  );
}

/** A thread that stays open comes up again in each round, and once more at the close. */
export async function wasJudgedBefore(db: Db, item: StoredFeedback): Promise<boolean> {
  const [earlier] = await db
    .select({ itemId: feedback.itemId })
    .from(feedback)
    .where(
      and(
        onPull(item.repositoryId, item.pullNumber),
        isNotNull(feedback.judgedAt),
        item.url === null ? isNull(feedback.url) : eq(feedback.url, item.url),
        eq(feedback.words, item.words),
        // Code that addresses it is news.
        item.outcome === "addressed" ? eq(feedback.outcome, "addressed") : undefined,
      ),
    )
    .limit(1);

  return earlier !== undefined;
}

/** False if it had been judged already. */
export async function markJudged(tx: Db, item: StoredFeedback): Promise<boolean> {
  const marked = await tx
    .update(feedback)
    .set({ judgedAt: sql`now()` })
    .where(and(itself(item), isNull(feedback.judgedAt)))
    .returning({ itemId: feedback.itemId });

  return marked.length > 0;
}

export async function countBadAnswer(db: Db, item: StoredFeedback): Promise<void> {
  await db
    .update(feedback)
    .set({ badAnswers: sql`${feedback.badAnswers} + 1` })
    .where(itself(item));
}

export async function setNews(db: Db, item: StoredFeedback, news: string | null): Promise<void> {
  await db.update(feedback).set({ news }).where(itself(item));
}

export function feedbackWithNews(db: Db, repositoryId: string): Promise<StoredFeedback[]> {
  return select(db, eq(feedback.repositoryId, repositoryId), isNotNull(feedback.news));
}
