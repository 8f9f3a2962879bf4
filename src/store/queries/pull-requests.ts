import { and, desc, eq } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { pullRequests, runs } from "../schema/tables.js";

/** A pull request that Forge opened. Anyone can imitate a branch name, but not this record. */
export type OwnPullRequest = typeof pullRequests.$inferSelect;

export async function recordPullRequest(
  db: Db,
  pullRequest: typeof pullRequests.$inferInsert,
): Promise<void> {
  await db
    .insert(pullRequests)
    .values(pullRequest)
    .onConflictDoUpdate({
      target: [pullRequests.repositoryId, pullRequests.number],
      set: { report: pullRequest.report ?? null, openedAsDraft: pullRequest.openedAsDraft },
    });
}

export async function findPullRequest(
  db: Db,
  repositoryId: string,
  number: number,
): Promise<OwnPullRequest | undefined> {
  const [found] = await db
    .select()
    .from(pullRequests)
    .where(and(eq(pullRequests.repositoryId, repositoryId), eq(pullRequests.number, number)));

  return found;
}

/** Whether Forge opened it, or has had a run on it. */
export async function isKnownPull(db: Db, repositoryId: string, number: number): Promise<boolean> {
  if (await findPullRequest(db, repositoryId, number)) return true;

  const onPull = and(eq(runs.repositoryId, repositoryId), eq(runs.subject, number));
  return (await db.$count(runs, onPull)) > 0;
}

export async function latestPullRequestForIssue(
  db: Db,
  repositoryId: string,
  issue: number,
): Promise<OwnPullRequest | undefined> {
  const [latest] = await db
    .select()
    .from(pullRequests)
    .where(and(eq(pullRequests.repositoryId, repositoryId), eq(pullRequests.issue, issue)))
    .orderBy(desc(pullRequests.number))
    .limit(1);

  return latest;
}
