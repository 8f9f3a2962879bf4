import { and, eq, gt, gte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../database/db.js";
import { runs } from "../schema/tables.js";
import { runTotals } from "../schema/tally-tables.js";

export type Period = "week" | "month";

const resultsSchema = z.object({
  /** The period's first day, as YYYY-MM-DD. */
  start: z.string(),
  merged: z.number(),
  closed: z.number(),
  revisions: z.number(),
  repairs: z.number(),
  /** Times that a reviewer asked for what a lesson already said. */
  repeats: z.number(),
  /** Of all runs, whatever came of them, and of learning. */
  usd: z.number(),
});
export type Results = z.infer<typeof resultsSchema>;

/** One row for each of the last `periods` weeks or months, in UTC, oldest first. */
export async function readResults(
  db: Db,
  { repositoryId, period, periods }: { repositoryId?: string; period: Period; periods: number },
): Promise<Results[]> {
  const chosen = repositoryId === undefined ? sql`true` : sql`repository_id = ${repositoryId}`;
  const total = (name: string): SQL =>
    sql`coalesce(sum(amount) filter (where name = ${name}), 0)::float8 as ${sql.identifier(name)}`;

  const { rows } = await db.execute(sql`
    with facts (at, name, amount) as (
      select closed_at at time zone 'UTC', case when merged then 'merged' else 'closed' end, 1::float8
        from pull_outcomes join pull_requests using (repository_id, number) where ${chosen}
      union all select day::timestamp, 'revisions', revisions from daily_results where ${chosen}
      union all select day::timestamp, 'repairs', repairs from daily_results where ${chosen}
      union all select day::timestamp, 'usd', usd from daily_results where ${chosen}
      union all select at at time zone 'UTC', 'usd', usd from learning_calls where ${chosen}
      union all select at at time zone 'UTC', 'repeats', 1
        from lesson_uses where kind = 'repeated' and ${chosen}
    ), periods (start) as (
      select date_trunc(${period}::text, now() at time zone 'UTC') - back * ${`1 ${period}`}::interval
      from generate_series(0, ${periods - 1}::integer) back
    )
    select to_char(start, 'YYYY-MM-DD') as start,
      ${sql.join(["merged", "closed", "revisions", "repairs", "repeats", "usd"].map(total), sql`, `)}
    from periods left join facts on date_trunc(${period}::text, at) = start
    group by periods.start
    order by periods.start`);

  return z.array(resultsSchema).parse(rows);
}

/** Whether a run since that day, of those that are still kept, had a reply with no known price. */
export async function hasUnpricedRuns(
  db: Db,
  { repositoryId, since }: { repositoryId?: string; since: Date },
): Promise<boolean> {
  const chosen = repositoryId === undefined ? undefined : eq(runs.repositoryId, repositoryId);
  const found = await db
    .select({ id: runs.id })
    .from(runTotals)
    .innerJoin(runs, eq(runs.id, runTotals.runId))
    .where(and(gt(runTotals.unpricedSteps, 0), gte(runs.createdAt, since), chosen))
    .limit(1);

  return found.length > 0;
}
