// Which repositories have a memory, what learning has cost them, and when it is deleted.
import { and, desc, eq, inArray, lt, sql } from "drizzle-orm";
import type { Repository } from "../../domain/repository.js";
import type { Db } from "../database/db.js";
import { learningCalls, memories } from "../schema/lesson-tables.js";
import { feedback } from "../schema/tables.js";

export type MemoryOwner = typeof memories.$inferSelect;

export interface LearningCost {
  calls: number;
  tokens: number;
  usd: number;
}

/** For a repository that Forge has just reached: keeps its name current, and its memory alive. */
export async function touchMemory(
  db: Db,
  { id, name, installationId }: Pick<Repository, "id" | "name" | "installationId">,
): Promise<void> {
  const current = { name, installationId, seenAt: sql`now()`, uninstalledAt: null };

  await db
    .insert(memories)
    .values({ repositoryId: id, ...current })
    .onConflictDoUpdate({ target: memories.repositoryId, set: current });
}

/** The most recently seen first, since a name can pass to another repository. */
export function listMemories(db: Db): Promise<MemoryOwner[]> {
  return db.select().from(memories).orderBy(desc(memories.seenAt));
}

/** Without `repositoryIds`, for all of the installation's repositories. */
export async function markUninstalled(
  db: Db,
  installationId: string,
  repositoryIds?: string[],
): Promise<void> {
  const chosen = repositoryIds && inArray(memories.repositoryId, repositoryIds);

  await db
    .update(memories)
    .set({ uninstalledAt: sql`coalesce(${memories.uninstalledAt}, now())` })
    .where(and(eq(memories.installationId, installationId), chosen));
}

export async function markInstalled(
  db: Db,
  installationId: string,
  repositoryIds: string[],
): Promise<void> {
  await db
    .update(memories)
    .set({ installationId, uninstalledAt: null })
    .where(inArray(memories.repositoryId, repositoryIds));
}

/** Deletes the lessons, with their history, and the feedback. */
export async function deleteUninstalled(tx: Db, graceDays: number): Promise<void> {
  const gone = await tx
    .delete(memories)
    .where(lt(memories.uninstalledAt, sql`now() - make_interval(days => ${graceDays})`))
    .returning({ id: memories.repositoryId });

  for (const { id } of gone) await tx.delete(feedback).where(eq(feedback.repositoryId, id));
}

export async function recordLearningCall(
  db: Db,
  call: typeof learningCalls.$inferInsert,
): Promise<void> {
  await db.insert(learningCalls).values(call);
}

export async function learningCost(db: Db, repositoryId: string): Promise<LearningCost> {
  const { inputTokens, outputTokens, usd } = learningCalls;
  const [cost] = await db
    .select({
      calls: sql<number>`count(*)::int`,
      tokens: sql<number>`coalesce(sum(${inputTokens} + ${outputTokens}), 0)::float8`,
      usd: sql<number>`coalesce(sum(${usd}), 0)::float8`,
    })
    .from(learningCalls)
    .where(eq(learningCalls.repositoryId, repositoryId));

  return cost ?? { calls: 0, tokens: 0, usd: 0 };
}
