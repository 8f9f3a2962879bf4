import { and, eq, max, type SQL, sql } from "drizzle-orm";
import { codeOf, SupersededError } from "../../domain/errors.js";
import { type RunEvent, runEventSchema } from "../../domain/events.js";
import type { Attachment, EventLog } from "../../domain/ports.js";
import { type Database, type Db, driverError } from "../database/db.js";
import { readAttachment, writeAttachment } from "../queries/attachments.js";
import { getRun, lockRun, type Run } from "../queries/runs.js";
import { countSpending } from "../queries/spending.js";
import { tallyEvents } from "../queries/tallies.js";
import { runEvents, runs } from "../schema/tables.js";
import { sealEvents } from "./seal-events.js";

/** SQLSTATEs. */
const NOT_NULL_VIOLATION = "23502";
const UNIQUE_VIOLATION = "23505";

/** One attempt's handle on a run's log. After a later claim, `append` throws SupersededError. */
export function openEventLog(store: Database, runId: string, attempt: number): EventLog {
  const superseded = (): Error =>
    new SupersededError(`Attempt ${attempt} no longer owns run ${runId}.`);

  /** Only for the fields that never change. */
  let run: Run | undefined;
  let knownSeq: number | undefined;

  async function write(events: RunEvent[], attachments: readonly Attachment[]): Promise<void> {
    run ??= await getRun(store.db, runId);
    if (!run) throw superseded();

    const insertion = events.length > 0 && insertionOf(store.db, run, attempt, events);
    if (insertion && attachments.length === 0) return void (await store.db.execute(insertion));

    await store.transaction(async (tx) => {
      if ((await lockRun(tx, runId))?.attempt !== attempt) throw superseded();

      for (const attachment of attachments) await writeAttachment(tx, runId, attachment);
      if (insertion) await tx.execute(insertion);
    });
  }

  return {
    async append(bodies, attachments = []) {
      for (let seq = knownSeq ?? (await lastSeq(store.db, runId)); ; ) {
        const events = sealEvents(bodies, seq, attempt);

        try {
          await write(events, attachments);
          knownSeq = seq + events.length;
          return events;
        } catch (thrown) {
          const error = driverError(thrown);
          if (codeOf(error) === NOT_NULL_VIOLATION) throw superseded();

          // Another handle of this attempt has written since.
          const latest = codeOf(error) === UNIQUE_VIOLATION ? await lastSeq(store.db, runId) : seq;
          if (latest === seq) throw error;
          seq = latest;
        }
      }
    },

    read: () => readEvents(store.db, runId),

    readAttachment: (name) => store.transaction((tx) => readAttachment(tx, runId, name)),
  };
}

/**
 * The events and all that counts them, in one statement: a step appends four times, and a round
 * trip costs more than a write does. For an attempt that has lost the run, the run's id comes out
 * as null, which fails the whole statement.
 */
function insertionOf(db: Db, run: Run, attempt: number, events: readonly RunEvent[]): SQL {
  const isOwned = and(eq(runs.id, run.id), eq(runs.attempt, attempt));
  const runId = sql`(select ${runs.id} from ${runs} where ${isOwned} for update)`;
  const insert = db
    .insert(runEvents)
    .values(events.map((event) => ({ runId, seq: event.seq, event })))
    .getSQL();

  const counts = [countSpending(db, run.installationId, events), ...tallyEvents(db, run, events)]
    .filter((count) => count !== undefined)
    .map((count, at) => sql`${sql.identifier(`count${at}`)} as (${count.getSQL()})`);

  return counts.length > 0 ? sql`with ${sql.join(counts, sql`, `)} ${insert}` : insert;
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
