// Reads as much of runs and their logs as one page shows.
import { and, between, count, eq, inArray, max, ne, sql } from "drizzle-orm";
import { type RunEvent, runEventSchema } from "../core/events.js";
import type { Db } from "./db.js";
import { type RunState, runEvents, runs } from "./schema.js";
import { runTotals } from "./tally-tables.js";

export type Totals = Omit<typeof runTotals.$inferSelect, "runId">;

/** Matches the events of which every step has some. The type follows the short envelope. */
const STEP_EVENT = '"type":"(model_|tool_|snapshot_|conversation_|user_message|instructions_)';
const ENVELOPE_LENGTH = 200;

/** By run id. A run that has had no reply from the model has none. */
export async function totalsOf(db: Db, runIds: string[]): Promise<Map<string, Totals>> {
  const rows = await db.select().from(runTotals).where(inArray(runTotals.runId, runIds));
  return new Map(rows.map(({ runId, ...totals }) => [runId, totals]));
}

export async function repositoriesWithRuns(db: Db): Promise<string[]> {
  const rows = await db.selectDistinct({ name: runs.repository }).from(runs);
  return rows.map(({ name }) => name).sort();
}

export function countLiveRuns(
  db: Db,
  repository?: string,
): Promise<{ state: RunState; runs: number }[]> {
  const chosen = repository === undefined ? undefined : eq(runs.repository, repository);

  return db
    .select({ state: runs.state, runs: count() })
    .from(runs)
    .where(and(ne(runs.state, "finished"), chosen))
    .groupBy(runs.state);
}

export async function countEvents(db: Db, runId: string): Promise<number> {
  const [last] = await db
    .select({ seq: max(runEvents.seq) })
    .from(runEvents)
    .where(eq(runEvents.runId, runId));

  return last?.seq ?? 0;
}

/** Both ends are included. */
export async function readEventRange(
  db: Db,
  runId: string,
  first: number,
  last: number,
): Promise<RunEvent[]> {
  const rows = await db
    .select({ event: runEvents.event })
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), between(runEvents.seq, first, last)))
    .orderBy(runEvents.seq);

  return rows.map((row) => runEventSchema.parse(row.event));
}

/** The log without its conversation: enough to fold the plan, commits, evidence and outcome. */
export async function readMilestones(db: Db, runId: string): Promise<RunEvent[]> {
  const isMilestone = sql`substr(${runEvents.event}, 1, ${ENVELOPE_LENGTH}) !~ ${STEP_EVENT}`;
  const rows = await db
    .select({ event: runEvents.event })
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), isMilestone))
    .orderBy(runEvents.seq);

  return rows.map((row) => runEventSchema.parse(row.event));
}
