import { and, eq, gte, sql, sum } from "drizzle-orm";
import type { RunEvent } from "../../domain/events.js";
import type { Db, Write } from "../database/db.js";
import { learningCalls } from "../schema/lesson-tables.js";
import { dailySpending } from "../schema/upkeep-tables.js";

// The database's clock decides, so that all machines agree on the day.
const TODAY = sql`(now() at time zone 'UTC')::date`;
const MIDNIGHT = sql`date_trunc('day', now(), 'UTC')`;

/** Belongs in the statement that stores the events, so that each reply counts exactly once. */
export function countSpending(
  tx: Db,
  installationId: string,
  events: readonly RunEvent[],
): Write | undefined {
  const usd = events.reduce(
    (total, event) => total + (event.type === "model_replied" ? (event.reply.costUsd ?? 0) : 0),
    0,
  );
  if (usd === 0) return undefined;

  return tx
    .insert(dailySpending)
    .values({ installationId, day: TODAY, usd })
    .onConflictDoUpdate({
      target: [dailySpending.installationId, dailySpending.day],
      set: { usd: sql`${dailySpending.usd} + excluded.usd` },
    });
}

/** Dollars, for runs and for learning. */
export async function spentToday(db: Db, installationId: string): Promise<number> {
  const [runs] = await db
    .select({ usd: dailySpending.usd })
    .from(dailySpending)
    .where(and(eq(dailySpending.installationId, installationId), eq(dailySpending.day, TODAY)));

  const [learning] = await db
    .select({ usd: sum(learningCalls.usd) })
    .from(learningCalls)
    .where(and(eq(learningCalls.installationId, installationId), gte(learningCalls.at, MIDNIGHT)));

  return (runs?.usd ?? 0) + Number(learning?.usd ?? 0);
}
