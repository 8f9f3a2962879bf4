// Each action returns the text to print. The database libraries are loaded only when needed.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadEnvironment } from "../../config/dotenv.js";
import { parseWorkSettings } from "../../config/operator.js";
import { UserError } from "../../domain/errors.js";
import type { Contents } from "../../store/backup/backup.js";
import type { Store } from "../../store/open.js";
import { count } from "../../text/words.js";
import { askServer } from "./socket.js";

interface DatabaseAddress {
  dataDir: string;
  databaseUrl: string | undefined;
}

export async function backUpTo(file: string): Promise<string> {
  const address = findDatabase();
  const path = resolve(file);

  if (!address.databaseUrl) {
    if (!existsSync(join(address.dataDir, "database"))) {
      throw new UserError(
        `There is no database in ${address.dataDir}. ` +
          'Set FORGE_DATA_DIR or DATABASE_URL as for "forge start".',
      );
    }

    const answer = await askServer(address.dataDir, { operation: "backup", input: { path } });
    if (answer !== undefined) return answer;
  }
  return withStore(address, (store) => writeBackup(store, path));
}

/** Runs in whichever process has the database open. */
export async function writeBackup(store: Store, path: string): Promise<string> {
  const { backUp } = await import("../../store/backup/backup.js");
  return `Wrote ${describe(await backUp(store, path))} to ${path}.`;
}

export async function restoreFrom(file: string): Promise<string> {
  const { checkBackup, restore } = await import("../../store/backup/restore.js");
  const { makeDataDir } = await import("../../project/machine.js");
  const address = findDatabase();

  const { takenAt } = await checkBackup(file);
  if (!address.databaseUrl) makeDataDir(address.dataDir);

  const contents = await withStore(address, (store) => restore(store, file));
  return `Restored ${describe(contents)}, as of ${takenAt}.`;
}

function findDatabase(): DatabaseAddress {
  const env = loadEnvironment(resolve(".env"), process.env);
  const { dataDir } = parseWorkSettings(env);
  return { dataDir, databaseUrl: env.DATABASE_URL?.trim() || undefined };
}

/** Without migrating: a backup is the way back from an upgrade, and a restore migrates by itself. */
async function withStore<T>(
  address: DatabaseAddress,
  use: (store: Store) => Promise<T>,
): Promise<T> {
  const { pino } = await import("pino");
  const { openStore } = await import("../../store/open.js");

  const store = await openStore({ ...address, log: pino({ level: "silent" }), keepSchema: true });
  return use(store).finally(() => store.close());
}

function describe({ rows, jobs }: Contents): string {
  return `${count(rows, "row")} and ${count(jobs, "pending job")}`;
}
