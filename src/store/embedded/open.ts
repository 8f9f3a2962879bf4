import { statfs } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { fromPglite } from "pg-boss";
import type { Logger } from "pino";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";
import type { Backend } from "../database/db.js";
import { repeat } from "../database/repeat.js";
import { ensureDirectory } from "./directory.js";
import { startEngine } from "./engine.js";
import { createHousekeeping, ROUND_MS } from "./housekeeping.js";
import { takeLock, type Unlock } from "./lock.js";

/** Room for runs in progress to store the largest attachment, once in the WAL and once in place. */
const MIN_FREE_MEGABYTES = 512;

/** Opens PGlite in `dataDir`/database, and keeps every other process out until it is closed. */
export async function openEmbedded(dataDir: string, log: Logger): Promise<Backend> {
  const dir = join(resolve(dataDir), "database");
  let unlock: Unlock | undefined;

  try {
    unlock = await takeLock(`${dir}.lock`);
    if (!unlock) {
      throw new UserError(
        `Another Forge process is using ${dir}. Stop it, choose another FORGE_DATA_DIR, ` +
          "or set DATABASE_URL to run several processes.",
      );
    }

    await ensureDirectory(dir, log);
    return backendOf(await startEngine(dir, log), dir, unlock, log);
  } catch (error) {
    await unlock?.();
    if (codeOf(error) === undefined) throw error;

    throw new UserError(
      `Cannot keep the database in ${dir} (${messageOf(error)}). ` +
        "Set FORGE_DATA_DIR to a writable directory on a local disk.",
    );
  }
}

function backendOf(pglite: PGlite, dir: string, unlock: Unlock, log: Logger): Backend {
  const db = drizzle(pglite);
  const stopHousekeeping = repeat(
    { name: "Database housekeeping", everyMs: ROUND_MS, run: createHousekeeping(db) },
    log,
  );

  return {
    db,
    exclusive: true,
    queueConnection: { db: fromPglite(pglite), backend: "pglite" },
    transaction: (work) => db.transaction(work),
    canAccept: () => hasRoom(dir, log).catch(() => false),

    async close() {
      await stopHousekeeping();
      await pglite.close();
      await unlock();
    },
  };
}

async function hasRoom(dir: string, log: Logger): Promise<boolean> {
  const { bavail, bsize } = await statfs(dir);
  const free = Math.floor((bavail * bsize) / 2 ** 20);
  if (free >= MIN_FREE_MEGABYTES) return true;

  log.warn(
    `Only ${free} MB are free for ${dir}. Forge takes new work from ${MIN_FREE_MEGABYTES} MB.`,
  );
  return false;
}
