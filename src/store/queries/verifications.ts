// Verifications are kept among the runs, but stand beside those that change a pull request.
import { and, desc, eq, gte, lt, ne, type SQL, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { runs } from "../schema/tables.js";
import type { Run } from "./runs.js";

const isVerification = eq(runs.kind, "verify");

function on(repositoryId: string, subject: number): SQL | undefined {
  return and(eq(runs.repositoryId, repositoryId), eq(runs.subject, subject), isVerification);
}

/** Newest first. */
export function verificationsOf(db: Db, repositoryId: string, subject: number): Promise<Run[]> {
  return db.select().from(runs).where(on(repositoryId, subject)).orderBy(desc(runs.ordinal));
}

export async function latestVerification(
  db: Db,
  repositoryId: string,
  subject: number,
): Promise<Run | undefined> {
  const [run] = await db
    .select()
    .from(runs)
    .where(on(repositoryId, subject))
    .orderBy(desc(runs.ordinal))
    .limit(1);

  return run;
}

/** Since 00:00 UTC. Until the transaction ends, nobody else can count the same requester's. */
export async function verificationsToday(
  tx: Db,
  { installationId, requester }: Pick<Run, "installationId" | "requester">,
): Promise<Run[]> {
  const lock = `verifications ${installationId} ${requester}`;
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${lock}))`);

  const isTheirs = and(eq(runs.installationId, installationId), eq(runs.requester, requester));
  const isToday = gte(runs.createdAt, sql`date_trunc('day', now(), 'UTC')`);
  return tx
    .select()
    .from(runs)
    .where(and(isVerification, isTheirs, isToday));
}

/** Whether a run has been ready for so long that no worker can be free. */
export async function isRunKeptWaiting(db: Db, seconds: number): Promise<boolean> {
  const isReady = and(ne(runs.kind, "verify"), eq(runs.state, "queued"), eq(runs.postponements, 0));
  const isOverdue = lt(runs.updatedAt, sql`now() - make_interval(secs => ${seconds})`);

  return (await db.$count(runs, and(isReady, isOverdue))) > 0;
}
