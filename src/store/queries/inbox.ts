import { and, eq, gt } from "drizzle-orm";
import type { InboxMessage } from "../../domain/events.js";
import type { Db } from "../database/db.js";
import { inboxMessages } from "../schema/tables.js";
import { lockRun } from "./runs.js";

export type StoredMessage = typeof inboxMessages.$inferSelect;
export type NewMessage = Omit<typeof inboxMessages.$inferInsert, "runId">;

export async function postMessage(tx: Db, runId: string, message: NewMessage): Promise<void> {
  // Without the lock a higher id could commit first, and a reader would skip the lower one.
  await lockRun(tx, runId);
  await tx.insert(inboxMessages).values({ ...message, runId });
}

/** Oldest first, the deferred ones included. */
export function listMessages(db: Db, runId: string, afterId = 0): Promise<StoredMessage[]> {
  return db
    .select()
    .from(inboxMessages)
    .where(and(eq(inboxMessages.runId, runId), gt(inboxMessages.id, afterId)))
    .orderBy(inboxMessages.id);
}

/** What the run's agent is to read: messages with an id above `afterId`, oldest first. */
export async function readMessages(
  db: Db,
  runId: string,
  afterId: number,
): Promise<InboxMessage[]> {
  return (await listMessages(db, runId, afterId))
    .filter(({ deferred }) => !deferred)
    .map(({ id, kind, author, text, feedback }) => ({
      id,
      kind,
      author,
      text,
      feedback: feedback ?? undefined,
    }));
}

/** Makes sure that none of the run's present messages will start another run. */
export async function withdrawMessages(tx: Db, runId: string): Promise<void> {
  await tx.update(inboxMessages).set({ deliveryId: null }).where(eq(inboxMessages.runId, runId));
}
