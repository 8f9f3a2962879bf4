import type { Logger } from "pino";
import { codeOf, messageOf, UserError } from "../domain/errors.js";
import { type Backend, type Database, type Db, driverError } from "./database/db.js";
import { openPostgres } from "./database/postgres.js";
import { openEmbedded } from "./embedded/open.js";
import { migrate } from "./migrations/migrate.js";
import { type Queues, startQueues } from "./queue/queues.js";

export interface Store extends Database {
  queues: Queues;
}

export interface StoreOptions {
  dataDir: string;
  /** Without it, the store is PGlite, in `dataDir`. */
  databaseUrl?: string;
  log: Logger;
  /** Leaves the tables as they are, even if there are none. For backup and restore. */
  keepSchema?: boolean;
}

/** SQLSTATEs: the role lacks a privilege; the server is read-only; a table's name is taken. */
const UNSUITABLE_DATABASE = new Set(["42501", "25006", "42P07"]);

/** Opens the database and brings it up to date. `close` also stops the queues. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { dataDir, databaseUrl, log } = options;
  const backend = databaseUrl
    ? await openPostgres(databaseUrl, log)
    : await openEmbedded(dataDir, log);

  try {
    return await startStore(backend, options);
  } catch (error) {
    await backend.close();
    if (!UNSUITABLE_DATABASE.has(codeOf(error) ?? "")) throw error;

    throw new UserError(
      `Cannot set up the database (${messageOf(error)}). ` +
        "Point DATABASE_URL at a writable database that is Forge's alone, and that its user owns.",
    );
  }
}

async function startStore(backend: Backend, { log, keepSchema }: StoreOptions): Promise<Store> {
  function transaction<T>(work: (tx: Db) => Promise<T>): Promise<T> {
    return backend.transaction(work).catch((error) => Promise.reject(driverError(error)));
  }

  if (!keepSchema) await transaction(migrate);
  const queues = await startQueues(backend, log);
  let closing: Promise<void> | undefined;

  return {
    db: backend.db,
    transaction,
    queues,
    canAccept: async () => closing === undefined && backend.canAccept(),

    close() {
      closing ??= queues.close().finally(() => backend.close());
      return closing;
    },
  };
}
