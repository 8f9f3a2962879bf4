// Reads as much of runs and their logs as one page shows.
import { and, between, count, eq, inArray, ne, sql } from "drizzle-orm";
import { type RunEvent, runEventSchema } from "../../domain/events.js";
import type { RunStatus } from "../../domain/run-status.js";
import type { Db } from "../database/db.js";
import { runEvents, runs } from "../schema/tables.js";
import { pullOutcomes, runTotals } from "../schema/tally-tables.js";
import type { Run } from "./runs.js";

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
): Promise<{ state: RunStatus; runs: number }[]> {
  const chosen = repository === undefined ? undefined : eq(runs.repository, repository);

  return db
    .select({ state: runs.state, runs: count() })
    .from(runs)
    .where(and(ne(runs.state, "finished"), chosen))
    .groupBy(runs.state);
}

/** A text that changes whenever a run finishes or a pull request is closed. */
export async function readEndsMark(db: Db): Promise<string> {
  const { rows } = await db.execute(sql`
    select count(*)::text, sum(extract(epoch from at))::text from (
      select ${runs.finishedAt} as at from ${runs} where ${runs.finishedAt} is not null
      union all select ${pullOutcomes.closedAt} from ${pullOutcomes}
    ) as ends`);

  return JSON.stringify(rows);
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

/** The main agent's log without its conversation: enough for the plan, commits, evidence and outcome. */
export async function readMilestones(db: Db, runId: string): Promise<RunEvent[]> {
  const isMilestone = sql`substr(${runEvents.event}, 1, ${ENVELOPE_LENGTH}) !~ ${STEP_EVENT}`;
  const rows = await db
    .select({ event: runEvents.event })
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), isMilestone))
    .orderBy(runEvents.seq);

  return rows.map((row) => runEventSchema.parse(row.event)).filter(({ agent }) => agent === "main");
}

/** An event without its body. */
export type Moment = Pick<RunEvent, "seq" | "at" | "attempt" | "agent" | "type">;

const ENVELOPE = /^.*?"type":"\w+"/;

/** The whole log, at the cost of its envelopes. */
export async function readMoments(db: Db, runId: string): Promise<Moment[]> {
  const rows = await db
    .select({ start: sql<string>`substr(${runEvents.event}, 1, ${ENVELOPE_LENGTH})` })
    .from(runEvents)
    .where(eq(runEvents.runId, runId))
    .orderBy(runEvents.seq);

  return rows.map(({ start }) => JSON.parse(`${ENVELOPE.exec(start)?.[0]}}`));
}

/** The runs on these issues and pull requests, oldest first. */
export function runsOnSubjects(db: Db, repositoryId: string, subjects: number[]): Promise<Run[]> {
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.repositoryId, repositoryId), inArray(runs.subject, subjects)))
    .orderBy(runs.ordinal);
}

export type PullEnd = Pick<typeof pullOutcomes.$inferSelect, "merged" | "closedAt">;

/** How it was last closed, if it has been. */
export async function readPullEnd(
  db: Db,
  repositoryId: string,
  number: number,
): Promise<PullEnd | undefined> {
  const [end] = await db
    .select({ merged: pullOutcomes.merged, closedAt: pullOutcomes.closedAt })
    .from(pullOutcomes)
    .where(and(eq(pullOutcomes.repositoryId, repositoryId), eq(pullOutcomes.number, number)));

  return end;
}
