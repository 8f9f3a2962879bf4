import { eq } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { bookmarks } from "../schema/upkeep-tables.js";

export async function readBookmark(db: Db, name: string): Promise<Date | undefined> {
  const [bookmark] = await db.select().from(bookmarks).where(eq(bookmarks.name, name));
  return bookmark?.at;
}

export async function setBookmark(db: Db, name: string, at: Date): Promise<void> {
  await db
    .insert(bookmarks)
    .values({ name, at })
    .onConflictDoUpdate({ target: bookmarks.name, set: { at } });
}
