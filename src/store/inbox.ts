import { and, eq, gt } from "drizzle-orm";
import type { InboxMessage } from "../core/events.js";
import type { Db } from "./db.js";
import { lockRun } from "./runs.js";
import { inboxMessages } from "./schema.js";

export async function postMessage(
  tx: Db,
  runId: string,
  message: Omit<InboxMessage, "id">,
): Promise<void> {
  // Without the lock a higher id could commit first, and a reader would skip the lower one.
  await lockRun(tx, runId);
  await tx.insert(inboxMessages).values({ ...message, runId });
}

/** Messages with an id above `afterId`, oldest first. */
export async function readMessages(
  db: Db,
  runId: string,
  afterId: number,
): Promise<InboxMessage[]> {
  const { id, kind, author, text } = inboxMessages;

  return db
    .select({ id, kind, author, text })
    .from(inboxMessages)
    .where(and(eq(inboxMessages.runId, runId), gt(id, afterId)))
    .orderBy(id);
}
