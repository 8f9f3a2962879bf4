// What /metrics reports. Nothing here grows with the number of runs.
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../database/db.js";
import { counters } from "../schema/tally-tables.js";
import type { Counter } from "./tallies.js";

const backlogSchema = z.object({ queue: z.string(), jobs: z.number(), seconds: z.number() });
export type Backlog = z.infer<typeof backlogSchema>;

export function readCounters(db: Db): Promise<Counter[]> {
  return db.select().from(counters).orderBy(counters.label);
}

/** For each queue, the jobs that are due and that no worker has taken, and the longest wait. */
export async function readBacklogs(db: Db): Promise<Backlog[]> {
  const { rows } = await db.execute(sql`
    select queue.name as queue, count(job.id)::integer as jobs,
      coalesce(extract(epoch from now() - min(job.start_after)), 0)::float8 as seconds
    from pgboss.queue left join pgboss.job
      on job.name = queue.name and job.state < 'active' and job.start_after <= now()
    where queue.policy = 'key_strict_fifo'
    group by queue.name
    order by queue.name`);

  return z.array(backlogSchema).parse(rows);
}
