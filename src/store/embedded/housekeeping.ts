// PGlite has neither a checkpointer nor autovacuum: left alone, its files only grow.
import { sql } from "drizzle-orm";
import type { Db } from "../database/db.js";
import { hasActiveJobs } from "../queue/job-table.js";

export const ROUND_MS = 10_000;

/** A restart replays all that was written since the last checkpoint. */
const CHECKPOINT_AFTER_BYTES = 32 * 2 ** 20;

/** VACUUM holds up the whole process for a moment, so it waits for a lull, up to a point. */
const VACUUM_DUE_ROUNDS = 60;
const VACUUM_OVERDUE_ROUNDS = 360;

/** Returns the function to call every ROUND_MS. */
export function createHousekeeping(db: Db): () => Promise<void> {
  let roundsSinceVacuum = 0;

  return async () => {
    roundsSinceVacuum += 1;

    if (await shouldVacuum(db, roundsSinceVacuum)) {
      roundsSinceVacuum = 0;
      await db.execute(sql`vacuum (analyze)`);
    }

    if (await shouldCheckpoint(db)) await db.execute(sql`checkpoint`);
  };
}

async function shouldVacuum(db: Db, rounds: number): Promise<boolean> {
  if (rounds < VACUUM_DUE_ROUNDS) return false;
  return rounds >= VACUUM_OVERDUE_ROUNDS || !(await hasActiveJobs(db));
}

async function shouldCheckpoint(db: Db): Promise<boolean> {
  const due = await db.execute(sql`
    select 1 from pg_control_checkpoint()
    where pg_current_wal_insert_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}`);

  return due.rows.length > 0;
}
