import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { ciFlakes, ciOptIns, ciWatches } from "../schema/ci-tables.js";

const FLAKE_MEMORY_MS = 30 * 24 * 60 * 60_000;

export type Watch = typeof ciWatches.$inferSelect;
export type WatchKey = Pick<Watch, "repositoryId" | "pullNumber" | "sha">;
export type NewWatch = WatchKey & Pick<Watch, "branch" | "requester"> & { asked?: unknown };
export type OptIn = typeof ciOptIns.$inferSelect;
export type Flake = typeof ciFlakes.$inferSelect;

function isWatch({ repositoryId, pullNumber, sha }: WatchKey): SQL | undefined {
  return and(
    eq(ciWatches.repositoryId, repositoryId),
    eq(ciWatches.pullNumber, pullNumber),
    eq(ciWatches.sha, sha),
  );
}

/** Creates the watch, or begins its next turn. One that was at rest starts its clock anew. */
export async function touchWatch(tx: Db, fields: NewWatch, now: Date): Promise<Watch> {
  const { repositoryId, pullNumber, sha, branch, requester, asked } = fields;
  const running = sql`${ciWatches.state} = 'watching'`;

  const [watch] = await tx
    .insert(ciWatches)
    .values({
      repositoryId,
      pullNumber,
      sha,
      branch,
      requester,
      asked,
      since: now,
      quietSince: now,
    })
    .onConflictDoUpdate({
      target: [ciWatches.repositoryId, ciWatches.pullNumber, ciWatches.sha],
      set: {
        state: "watching",
        turn: sql`${ciWatches.turn} + 1`,
        since: sql`case when ${running} then ${ciWatches.since} else excluded.since end`,
        quietSince: now,
        ...(asked ? { asked, requester } : {}),
      },
    })
    .returning();

  if (!watch) throw new Error("The database did not return the watch that it stored.");
  return watch;
}

export async function getWatch(db: Db, key: WatchKey): Promise<Watch | undefined> {
  const [watch] = await db.select().from(ciWatches).where(isWatch(key));
  return watch;
}

export async function updateWatch(db: Db, key: WatchKey, changes: Partial<Watch>): Promise<void> {
  await db.update(ciWatches).set(changes).where(isWatch(key));
}

/** Changes nothing, and returns undefined, if a later turn has begun: that one has its own look. */
export async function endTurn(
  tx: Db,
  watch: Watch,
  changes: Partial<Watch>,
): Promise<Watch | undefined> {
  const [next] = await tx
    .update(ciWatches)
    .set({ ...changes, turn: watch.turn + 1 })
    .where(and(isWatch(watch), eq(ciWatches.turn, watch.turn)))
    .returning();

  return next;
}

/** Forgets the request, unless a newer one has taken its place. */
export async function clearAsk(db: Db, watch: Watch): Promise<void> {
  if (!watch.asked) return;

  const same = and(isWatch(watch), eq(ciWatches.asked, watch.asked));
  await db.update(ciWatches).set({ asked: null }).where(same);
}

export function watchesOf(db: Db, repositoryId: string, sha: string): Promise<Watch[]> {
  return db
    .select()
    .from(ciWatches)
    .where(and(eq(ciWatches.repositoryId, repositoryId), eq(ciWatches.sha, sha)));
}

export function parkedWatches(db: Db, repositoryId: string, branch: string): Promise<Watch[]> {
  const onBranch = and(eq(ciWatches.repositoryId, repositoryId), eq(ciWatches.branch, branch));

  return db
    .select()
    .from(ciWatches)
    .where(and(onBranch, eq(ciWatches.state, "parked")));
}

function isOptIn(repositoryId: string, pullNumber: number): SQL | undefined {
  return and(eq(ciOptIns.repositoryId, repositoryId), eq(ciOptIns.pullNumber, pullNumber));
}

export async function recordOptIn(db: Db, optIn: OptIn): Promise<void> {
  await db
    .insert(ciOptIns)
    .values(optIn)
    .onConflictDoUpdate({ target: [ciOptIns.repositoryId, ciOptIns.pullNumber], set: optIn });
}

export async function findOptIn(
  db: Db,
  repositoryId: string,
  pullNumber: number,
): Promise<OptIn | undefined> {
  const [optIn] = await db.select().from(ciOptIns).where(isOptIn(repositoryId, pullNumber));
  return optIn;
}

export async function forgetOptIn(db: Db, repositoryId: string, pullNumber: number): Promise<void> {
  await db.delete(ciOptIns).where(isOptIn(repositoryId, pullNumber));
}

/** Safe to repeat. */
export async function recordFlakes(
  db: Db,
  flakes: (typeof ciFlakes.$inferInsert)[],
): Promise<void> {
  if (flakes.length > 0) await db.insert(ciFlakes).values(flakes).onConflictDoNothing();
}

/** Those of the last 30 days. */
export function recentFlakes(db: Db, repositoryId: string, now: Date): Promise<Flake[]> {
  const oldest = new Date(now.getTime() - FLAKE_MEMORY_MS);

  return db
    .select()
    .from(ciFlakes)
    .where(and(eq(ciFlakes.repositoryId, repositoryId), gt(ciFlakes.seenAt, oldest)));
}
