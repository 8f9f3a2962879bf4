import { and, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { deliveries } from "../schema/tables.js";

export type Delivery = typeof deliveries.$inferSelect;

/** False if a delivery with this id was stored before. */
export async function storeDelivery(
  tx: Db,
  delivery: { id: string; event: string; trigger: unknown },
): Promise<boolean> {
  const stored = await tx
    .insert(deliveries)
    .values(delivery)
    .onConflictDoNothing()
    .returning({ id: deliveries.id });

  return stored.length > 0;
}

export async function readDelivery(db: Db, id: string): Promise<Delivery | undefined> {
  const [delivery] = await db.select().from(deliveries).where(eq(deliveries.id, id));
  return delivery;
}

export async function markHandled(tx: Db, id: string): Promise<void> {
  await tx
    .update(deliveries)
    .set({ handledAt: sql`now()` })
    .where(and(eq(deliveries.id, id), isNull(deliveries.handledAt)));
}
