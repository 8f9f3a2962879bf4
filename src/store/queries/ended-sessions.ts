// A dashboard session that was signed out is a bookmark, until it would have expired anyway.
import { and, like, lt } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { bookmarks } from "../schema/upkeep-tables.js";
import { readBookmark, setBookmark } from "./bookmarks.js";

const PREFIX = "ended-session:";

export async function endSession(db: Db, id: string, expiry: Date): Promise<void> {
  await setBookmark(db, PREFIX + id, expiry);
  await db
    .delete(bookmarks)
    .where(and(like(bookmarks.name, `${PREFIX}%`), lt(bookmarks.at, new Date())));
}

export async function hasSessionEnded(db: Db, id: string): Promise<boolean> {
  return (await readBookmark(db, PREFIX + id)) !== undefined;
}
