import type { Db } from "../database/db.js";
import { refusals } from "../schema/tables.js";

/** True the first time that this person is refused in this repository. */
export async function recordRefusal(db: Db, repositoryId: string, login: string): Promise<boolean> {
  const stored = await db
    .insert(refusals)
    .values({ repositoryId, login: login.toLowerCase() })
    .onConflictDoNothing()
    .returning();

  return stored.length > 0;
}
