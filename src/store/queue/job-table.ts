// What pg-boss has no call for. This leans on its table, which is one reason why it is pinned.
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../database/db.js";

/** "retry" keeps a job at the head of its key; failing it would add a delay, or end it. */
function release(which: SQL): SQL {
  return sql`
    update pgboss.job set state = 'retry', start_after = now(), heartbeat_on = null
    where state = 'active' and ${which}`;
}

/** Lets any worker take the job again at once, unless one already has. */
export async function releaseJob(db: Db, job: { id: string; retryCount: number }): Promise<void> {
  await db.execute(release(sql`id = ${job.id} and retry_count = ${job.retryCount}`));
}

export async function grantAnotherTry(db: Db, job: { id: string }): Promise<void> {
  await db.execute(sql`update pgboss.job set retry_limit = retry_limit + 1 where id = ${job.id}`);
}

/** Only for when no worker can be alive. */
export async function releaseAllJobs(db: Db): Promise<void> {
  await db.execute(release(sql`true`));
}

/** A job that has failed for good blocks its key until it is deleted. Returns their payloads. */
export async function deleteFailedJobs(db: Db): Promise<unknown[]> {
  const deleted = await db.execute(
    sql`delete from pgboss.job where state = 'failed' returning data`,
  );
  return deleted.rows;
}

/** Below every round. */
export const LAST_PRIORITY = -(2 ** 31);

/**
 * Runs are served in rounds, one for each installation, and a priority is minus the round. A new
 * run joins the round after the current one, or after its installation's last if that is later.
 */
export async function fairPriority(db: Db, installationId: string): Promise<number> {
  const { rows } = await db.execute(sql`
    select least(
      coalesce(
        min(priority) filter (where state = 'active'),
        max(priority) filter (where start_after <= now()),
        1
      ),
      min(priority) filter (where group_id = ${installationId})
    ) - 1 as priority
    from pgboss.job where name = 'runs' and state <= 'active' and priority > ${LAST_PRIORITY}`);

  return z.object({ priority: z.number() }).parse(rows[0]).priority;
}

export async function hasActiveJobs(db: Db): Promise<boolean> {
  const active = await db.execute(sql`select 1 from pgboss.job where state = 'active' limit 1`);
  return active.rows.length > 0;
}
