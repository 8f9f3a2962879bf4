import { eq, max } from "drizzle-orm";
import { SupersededError } from "../core/errors.js";
import { type RunEvent, runEventSchema } from "../core/events.js";
import type { EventLog } from "../core/ports.js";
import { readAttachment, writeAttachment } from "./attachments.js";
import type { Database, Db } from "./db.js";
import { lockRun } from "./runs.js";
import { runEvents } from "./schema.js";
import { sealEvents } from "./seal-events.js";
import { countSpending } from "./spending.js";
import { tallyEvents } from "./tallies.js";

/** One attempt's handle on a run's log. After a later claim, `append` throws SupersededError. */
export function openEventLog(store: Database, runId: string, attempt: number): EventLog {
  return {
    append: (bodies, attachments = []) =>
      store.transaction(async (tx) => {
        const run = await lockRun(tx, runId);
        if (run?.attempt !== attempt) {
          throw new SupersededError(`Attempt ${attempt} no longer owns run ${runId}.`);
        }

        const events = sealEvents(bodies, await lastSeq(tx, runId), attempt);
        const rows = events.map((event) => ({ runId, seq: event.seq, event }));

        if (rows.length > 0) await tx.insert(runEvents).values(rows);
        for (const attachment of attachments) await writeAttachment(tx, runId, attachment);
        await countSpending(tx, run.installationId, events);
        await tallyEvents(tx, run, events);
        return events;
      }),

    read: () => readEvents(store.db, runId),

    readAttachment: (name) => store.transaction((tx) => readAttachment(tx, runId, name)),
  };
}

export async function readEvents(db: Db, runId: string): Promise<RunEvent[]> {
  const rows = await db
    .select({ event: runEvents.event })
    .from(runEvents)
    .where(eq(runEvents.runId, runId))
    .orderBy(runEvents.seq);

  return rows.map((row) => runEventSchema.parse(row.event));
}

async function lastSeq(tx: Db, runId: string): Promise<number> {
  const [last] = await tx
    .select({ seq: max(runEvents.seq) })
    .from(runEvents)
    .where(eq(runEvents.runId, runId));

  return last?.seq ?? 0;
}
