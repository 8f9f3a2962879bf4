import { eq, sql } from "drizzle-orm";
import { UserError } from "../../domain/errors.js";
import type { Db } from "../database/db.js";
import { MIGRATIONS, migrate } from "../migrations/migrate.js";
import type { Store } from "../open.js";
import { runs } from "../schema/tables.js";
import { type Contents, counted } from "./backup.js";
import {
  listForeignKeys,
  listTables,
  schemaVersion,
  type Table,
  usePortableText,
} from "./catalogue.js";
import { damaged, type Entry, type Header, readEntries, readHeader } from "./file.js";

type PendingJob = Extract<Entry, { job: unknown }>;

const BATCH_CHARACTERS = 2 ** 20;
const USE_A_NEW_ONE = "Restore into a new database, or a new FORGE_DATA_DIR.";

/** Refuses a file that this Forge cannot restore, as far as its first line shows. */
export async function checkBackup(path: string, migrations = MIGRATIONS): Promise<Header> {
  const header = await readHeader(path);
  if (header.schema <= migrations.length) return header;

  throw new UserError(
    `${path} was written by a newer Forge (schema ${header.schema}; this one knows ` +
      `${migrations.length}). Upgrade Forge.`,
  );
}

/**
 * Fills an empty database, in one transaction. The tables are made as they were when the backup
 * was taken, and migrated once they hold its rows.
 */
export async function restore(
  store: Store,
  path: string,
  migrations = MIGRATIONS,
): Promise<Contents> {
  const { schema } = await checkBackup(path, migrations);
  const contents = { rows: 0, jobs: 0 };

  await store.transaction(async (tx) => {
    await usePortableText(tx);
    await requireEmpty(tx, schema);
    await migrate(tx, migrations.slice(0, schema));

    // Without them, tables and rows can come in any order. Putting one back checks it.
    const keys = await listForeignKeys(tx);
    for (const { remove } of keys) await tx.execute(sql.raw(remove));
    const jobs = await load(tx, path, counted(readEntries(path), contents));
    for (const { add } of keys) await tx.execute(sql.raw(add));

    await migrate(tx, migrations);
    await queueAgain(store, tx, jobs);
  });
  return contents;
}

async function requireEmpty(tx: Db, schema: number): Promise<void> {
  for (const { name } of await listTables(tx)) {
    await tx.execute(sql`lock table ${sql.identifier(name)} in exclusive mode`);

    const { rows } = await tx.execute(sql`select 1 from ${sql.identifier(name)} limit 1`);
    if (rows.length > 0) {
      throw new UserError(`The database is not empty: "${name}" has rows. ${USE_A_NEW_ONE}`);
    }
  }

  const version = await schemaVersion(tx);
  if (version > schema) {
    throw new UserError(
      `The database has the tables of schema ${version}, and the backup those of ${schema}. ` +
        USE_A_NEW_ONE,
    );
  }
}

/** Loads the rows and the sequences, and returns the jobs. */
async function load(tx: Db, path: string, entries: AsyncIterable<Entry>): Promise<PendingJob[]> {
  const tables = await listTables(tx);
  const jobs: PendingJob[] = [];
  let inserter: Inserter | undefined;

  for await (const entry of entries) {
    if (Array.isArray(entry)) {
      if (!inserter) throw damaged(path, "a row belongs to no table");
      await inserter.add(entry);
    } else if ("table" in entry) {
      await inserter?.flush();
      inserter = inserterFor(tx, matchTable(path, tables, entry));
    } else if ("sequence" in entry) {
      await tx.execute(sql`select setval(quote_ident(${entry.sequence}), ${entry.value}::bigint)`);
    } else {
      jobs.push(entry);
    }
  }

  await inserter?.flush();
  return jobs;
}

/** The table with the file's columns, in the file's order. Types come from the database alone. */
function matchTable(
  path: string,
  tables: readonly Table[],
  { table: name, columns: wanted }: { table: string; columns: string[] },
): Table {
  const known = tables.find((table) => table.name === name)?.columns ?? [];

  const columns = wanted.map((column) => {
    const found = known.find((it) => it.name === column);
    if (found) return found;

    throw new UserError(
      `${path} holds ${name}.${column}, which its version of Forge's schema does not have. ` +
        "Nothing was restored.",
    );
  });
  return { name, columns };
}

interface Inserter {
  add(row: (string | null)[]): Promise<void>;
  flush(): Promise<void>;
}

function inserterFor(tx: Db, { name, columns }: Table): Inserter {
  const names = columns.map((column) => sql.identifier(column.name));
  const values = sql.raw(columns.map(({ type }, at) => `(item ->> ${at})::${type}`).join(", "));
  let batch: string[] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    if (batch.length === 0) return;

    await tx.execute(sql`
      insert into ${sql.identifier(name)} (${sql.join(names, sql`, `)}) overriding system value
      select ${values} from jsonb_array_elements(${`[${batch.join()}]`}::text::jsonb) as item`);
    batch = [];
    characters = 0;
  }

  return {
    flush,

    async add(row) {
      const json = JSON.stringify(row);
      batch.push(json);
      characters += json.length;
      if (characters >= BATCH_CHARACTERS) await flush();
    },
  };
}

async function queueAgain(store: Store, tx: Db, jobs: readonly PendingJob[]): Promise<void> {
  // A run that is found "running" is taken to have crashed its worker.
  await tx.update(runs).set({ state: "queued" }).where(eq(runs.state, "running"));

  for (const { job, dueMs } of jobs) {
    const seconds = Math.ceil((dueMs - Date.now()) / 1000);
    await store.queues.enqueue(tx, { ...job, delaySeconds: seconds > 0 ? seconds : undefined });
  }
}
