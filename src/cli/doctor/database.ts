import { existsSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { messageOf, UserError } from "../../domain/errors.js";
import { type Backend, driverError } from "../../store/database/db.js";
import { openPostgres } from "../../store/database/postgres.js";
import { takeLock } from "../../store/embedded/lock.js";
import { migrate } from "../../store/migrations/migrate.js";
import { type Diagnosis, fail, ok, skip } from "./check.js";

export async function checkDatabase(
  databaseUrl: string | undefined,
  dataDir: string | undefined,
): Promise<Diagnosis> {
  const log = pino({ level: "silent" });
  if (databaseUrl) return rehearse(await openPostgres(databaseUrl, log), "PostgreSQL");
  if (!dataDir) return skip("Needs the data folder.");

  const dir = join(dataDir, "database");
  if (!existsSync(dir)) return ok("embedded, and will be created at the first start");

  const unlock = await takeLock(`${dir}.lock`);
  if (!unlock) return ok("embedded, and in use by a running Forge, so not opened");
  await unlock();

  const { openEmbedded } = await import("../../store/embedded/open.js");
  return rehearse(await openEmbedded(dataDir, log), "embedded");
}

/** Migrates and rolls back, which shows that a start would succeed and changes nothing. */
async function rehearse(backend: Backend, kind: string): Promise<Diagnosis> {
  const rollback = new Error("Rolled back");

  try {
    const ending = await backend
      .transaction((tx) => migrate(tx).then(() => Promise.reject(rollback)))
      .catch((error: unknown) => error);

    if (ending instanceof UserError) return fail(ending.message);
    if (ending !== rollback) {
      return fail(
        `Forge's tables cannot be set up (${messageOf(driverError(ending))}). ` +
          "Use a writable database that is Forge's alone, and that its user owns.",
      );
    }

    return (await backend.canAccept())
      ? ok(`${kind}, and ready for deliveries`)
      : fail("Deliveries cannot be stored. Free some room on the database's disk.");
  } finally {
    await backend.close();
  }
}
