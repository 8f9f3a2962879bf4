import { and, eq, lt, lte, max, notExists, type SQL, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { ciWatches, deliveries, inboxMessages, runs } from "../schema/tables.js";
import { dailySpending } from "../schema/upkeep-tables.js";
import type { Run } from "./runs.js";

function daysAgo(days: number): SQL {
  return sql`now() - make_interval(days => ${days})`;
}

/** Keeps those that a run's inbox may have to dispatch again. */
export async function deleteOldDeliveries(db: Db, days: number): Promise<void> {
  const inInbox = db
    .select({ id: inboxMessages.id })
    .from(inboxMessages)
    .where(eq(inboxMessages.deliveryId, deliveries.id));

  await db
    .delete(deliveries)
    .where(and(lt(deliveries.receivedAt, daysAgo(days)), notExists(inInbox)));
}

export async function deleteOldSpending(db: Db, days: number): Promise<void> {
  await db.delete(dailySpending).where(lt(dailySpending.day, sql`(${daysAgo(days)})::date`));
}

/** The latest run of each branch whose runs have all ended, and lain untouched for so long. */
export async function dormantBranches(db: Db, days: number, limit: number): Promise<Run[]> {
  const latest = db
    .select({ ordinal: max(runs.ordinal) })
    .from(runs)
    .groupBy(runs.repositoryId, runs.branch)
    .having(sql`bool_and(${runs.state} = 'finished' and ${runs.updatedAt} < ${daysAgo(days)})`);

  return db
    .select()
    .from(runs)
    .where(sql`${runs.ordinal} in ${latest}`)
    .orderBy(sql`random()`)
    .limit(limit);
}

/** Gives the run's branch another period of retention. */
export async function keepBranch(db: Db, { id }: Run): Promise<void> {
  await db.update(runs).set({ updatedAt: sql`now()` }).where(eq(runs.id, id));
}

/** Deletes the run and those before it on its branch, with their events, attachments and inboxes. */
export async function deleteBranchHistory(tx: Db, latest: Run, days: number): Promise<void> {
  const { repositoryId, branch, ordinal } = latest;

  // The age is checked again, because a person may have retried the run meanwhile.
  await tx
    .delete(runs)
    .where(
      and(
        eq(runs.repositoryId, repositoryId),
        eq(runs.branch, branch),
        lte(runs.ordinal, ordinal),
        lt(runs.updatedAt, daysAgo(days)),
      ),
    );

  await tx
    .delete(ciWatches)
    .where(
      and(
        eq(ciWatches.repositoryId, repositoryId),
        eq(ciWatches.branch, branch),
        lt(ciWatches.since, daysAgo(days)),
      ),
    );
}
