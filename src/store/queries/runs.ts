import { randomInt } from "node:crypto";
import { and, desc, eq, inArray, isNull, lt, ne, type SQL, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { SupersededError } from "../../domain/errors.js";
import { FLOWS } from "../../domain/flow.js";
import type { ListedState } from "../../domain/run-status.js";
import type { Db } from "../database/db.js";
import { runs } from "../schema/tables.js";

export type Run = typeof runs.$inferSelect;

export type NewRun = Pick<
  Run,
  | "repositoryId"
  | "repository"
  | "installationId"
  | "branch"
  | "kind"
  | "subject"
  | "requester"
  | "request"
> & { statusCommentId?: string };

export type Settlement = { state: "queued" | "waiting" } | { state: "finished"; result: string };

export interface RunFilter {
  repository?: string;
  state?: ListedState;
  limit: number;
  /** The id of the last run of the previous page. */
  before?: string;
}

const FAILURES = ["failed", "unpublished", "checks_fail"];

const isLive = ne(runs.state, "finished");

/** Twelve digits and lower-case letters: the time, then chance. */
function newRunId(): string {
  const chance = randomInt(36 ** 4).toString(36);
  return Date.now().toString(36) + chance.padStart(4, "0");
}

function onBranch(repositoryId: string, branch: string): SQL | undefined {
  return and(eq(runs.repositoryId, repositoryId), eq(runs.branch, branch));
}

async function updateRun(
  db: Db,
  id: string,
  changes: PgUpdateSetSource<typeof runs>,
  onlyIf?: SQL,
): Promise<Run | undefined> {
  const [run] = await db
    .update(runs)
    .set({ ...changes, updatedAt: sql`now()` })
    .where(and(eq(runs.id, id), onlyIf))
    .returning();

  return run;
}

/** Undefined if the branch already has a live (queued, running or waiting) run. */
export async function createRun(tx: Db, fields: NewRun): Promise<Run | undefined> {
  const [run] = await tx
    .insert(runs)
    .values({ ...fields, id: newRunId() })
    .onConflictDoNothing({
      target: [runs.repositoryId, runs.branch],
      where: sql`state <> 'finished'`,
    })
    .returning();

  return run;
}

export async function getRun(db: Db, id: string): Promise<Run | undefined> {
  const [run] = await db.select().from(runs).where(eq(runs.id, id));
  return run;
}

/** Reads the run and keeps others from changing it until the transaction ends. */
export async function lockRun(tx: Db, id: string): Promise<Run | undefined> {
  const [run] = await tx.select().from(runs).where(eq(runs.id, id)).for("update");
  return run;
}

export async function liveRunOnBranch(
  db: Db,
  repositoryId: string,
  branch: string,
): Promise<Run | undefined> {
  const [run] = await db
    .select()
    .from(runs)
    .where(and(onBranch(repositoryId, branch), isLive));
  return run;
}

function onSubject(repositoryId: string, subject: number, isAside: boolean): SQL | undefined {
  const kinds = Object.entries(FLOWS).flatMap(([kind, flow]) =>
    flow.isAside === isAside ? kind : [],
  );

  return and(
    eq(runs.repositoryId, repositoryId),
    eq(runs.subject, subject),
    inArray(sql`${runs.kind}`, kinds),
  );
}

/** Questions and verifications. Newest first. */
export async function asidesFor(db: Db, repositoryId: string, subject: number): Promise<Run[]> {
  return db
    .select()
    .from(runs)
    .where(onSubject(repositoryId, subject, true))
    .orderBy(desc(runs.ordinal));
}

/** Of those that work on the issue or pull request, so no aside. */
export async function latestRunFor(
  db: Db,
  repositoryId: string,
  subject: number,
): Promise<Run | undefined> {
  const [run] = await db
    .select()
    .from(runs)
    .where(onSubject(repositoryId, subject, false))
    .orderBy(desc(runs.ordinal))
    .limit(1);

  return run;
}

/** Newest first. */
export async function runsOnBranch(db: Db, repositoryId: string, branch: string): Promise<Run[]> {
  return db.select().from(runs).where(onBranch(repositoryId, branch)).orderBy(desc(runs.ordinal));
}

/** Verifications ask no model, and do not count. */
export function countRunsFor(db: Db, repositoryId: string, subject: number): Promise<number> {
  const here = and(eq(runs.repositoryId, repositoryId), eq(runs.subject, subject));
  return db.$count(runs, and(here, ne(runs.kind, "verify")));
}

export async function liveRunIds(db: Db): Promise<string[]> {
  const live = await db.select({ id: runs.id }).from(runs).where(isLive);
  return live.map((run) => run.id);
}

/** Newest first. */
export async function listRuns(db: Db, filter: RunFilter): Promise<Run[]> {
  const { repository, state, limit, before } = filter;
  const conditions: SQL[] = [];

  if (repository !== undefined) conditions.push(eq(runs.repository, repository));
  if (state === "failed") conditions.push(inArray(runs.result, FAILURES));
  else if (state !== undefined) conditions.push(eq(runs.state, state));
  if (before !== undefined) {
    const last = db.select({ ordinal: runs.ordinal }).from(runs).where(eq(runs.id, before));
    conditions.push(lt(runs.ordinal, last));
  }

  return db
    .select()
    .from(runs)
    .where(and(...conditions))
    .orderBy(desc(runs.ordinal))
    .limit(limit);
}

/**
 * Starts the next attempt, which supersedes all earlier ones. The queue gives a run to one worker
 * at a time, so a run that is still "running" has lost its worker.
 */
export function claimRun(db: Db, id: string): Promise<Run | undefined> {
  const claim = {
    state: "running" as const,
    attempt: sql`${runs.attempt} + 1`,
    crashes: sql`${runs.crashes} + (${runs.state} = 'running')::integer`,
  };

  return updateRun(db, id, claim, inArray(runs.state, ["queued", "running"]));
}

/** Throws SupersededError if a later attempt has claimed the run, or if it is finished. */
export async function settleRun(
  tx: Db,
  id: string,
  attempt: number,
  settlement: Settlement,
): Promise<void> {
  const finishedAt = settlement.state === "finished" ? sql`now()` : null;
  const rested = settlement.state === "queued" ? {} : { postponements: 0 };

  await updateOwnRun(tx, id, attempt, { ...settlement, ...rested, finishedAt });
}

/** As `settleRun`, for an outage. The caller then enqueues it, in the same transaction. */
export function postponeRun(tx: Db, id: string, attempt: number): Promise<void> {
  const postponements = sql`${runs.postponements} + 1`;
  return updateOwnRun(tx, id, attempt, { state: "queued", postponements });
}

async function updateOwnRun(
  tx: Db,
  id: string,
  attempt: number,
  changes: PgUpdateSetSource<typeof runs>,
): Promise<void> {
  const updated = await updateRun(tx, id, changes, and(eq(runs.attempt, attempt), isLive));
  if (!updated) throw new SupersededError(`Attempt ${attempt} no longer owns run ${id}.`);
}

/** After its repository was renamed. The repository's other runs are listed under the new name too. */
export async function renameRun(tx: Db, run: Run): Promise<void> {
  const { repository, repositoryId, request } = run;

  await updateRun(tx, run.id, { request });
  await tx.update(runs).set({ repository }).where(eq(runs.repositoryId, repositoryId));
}

export async function setRequest(db: Db, id: string, request: Run["request"]): Promise<void> {
  await updateRun(db, id, { request });
}

/** True if the run was waiting. The caller then enqueues it, in the same transaction. */
export async function wakeRun(tx: Db, id: string): Promise<boolean> {
  const woken = await updateRun(tx, id, { state: "queued" }, eq(runs.state, "waiting"));
  return woken !== undefined;
}

/** Queues a finished run again, under a new request. It resumes from its log. */
export async function reopenRun(
  tx: Db,
  id: string,
  fields: Pick<NewRun, "request" | "requester" | "statusCommentId">,
): Promise<void> {
  const fresh = { result: null, stopReason: null, finishedAt: null, crashes: 0 };
  const statusCommentId = fields.statusCommentId ?? null;

  await updateRun(tx, id, { ...fields, ...fresh, statusCommentId, state: "queued" });
}

/** Raises the flag that a live run's worker watches. The first reason stays. */
export async function requestStop(tx: Db, id: string, reason: string): Promise<void> {
  await updateRun(tx, id, { stopReason: reason }, and(isLive, isNull(runs.stopReason)));
}

export async function setStatusComment(db: Db, id: string, commentId: string): Promise<void> {
  await updateRun(db, id, { statusCommentId: commentId });
}
