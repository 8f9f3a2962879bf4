import { sql } from "drizzle-orm";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import type { Database, Db } from "../database/db.js";
import {
  listSequences,
  listTables,
  schemaVersion,
  select,
  type Table,
  usePortableText,
} from "./catalogue.js";
import { type Entry, FORMAT, parseEntry, writeBackupFile } from "./file.js";

export interface Contents {
  rows: number;
  jobs: number;
}

const ROWS_PER_FETCH = 200;
/** A row of bytes can be megabytes long. */
const BYTE_ROWS_PER_FETCH = 4;

/** Writes every table and the pending jobs, as they all were at one moment, to a new file. */
export function backUp(database: Database, path: string): Promise<Contents> {
  return database.transaction(async (tx) => {
    await tx.execute(sql`set transaction isolation level repeatable read, read only`);
    await usePortableText(tx);

    const schema = await schemaVersion(tx);
    if (schema === 0) {
      throw new UserError("Forge has never used this database. Check DATABASE_URL.");
    }

    const contents = { rows: 0, jobs: 0 };
    const header = { forgeBackup: FORMAT, schema, takenAt: new Date().toISOString() };
    await writeBackupFile(path, header, counted(entriesOf(tx), contents));
    return contents;
  });
}

/** Passes the entries on, and adds them up in `contents`. */
export async function* counted(
  entries: AsyncIterable<Entry>,
  contents: Contents,
): AsyncGenerator<Entry> {
  for await (const entry of entries) {
    if (Array.isArray(entry)) contents.rows += 1;
    else if ("job" in entry) contents.jobs += 1;
    yield entry;
  }
}

async function* entriesOf(tx: Db): AsyncGenerator<Entry> {
  for (const table of await listTables(tx)) {
    yield { table: table.name, columns: table.columns.map(({ name }) => name) };
    yield* rowsOf(tx, table);
  }

  yield* await listSequences(tx);
  yield* await pendingJobs(tx);
}

async function* rowsOf(tx: Db, { name, columns }: Table): AsyncGenerator<Entry> {
  const values = columns.map((column) => sql`${sql.identifier(column.name)}::text`);
  const hasBytes = columns.some(({ type }) => type === "bytea");
  const fetch = sql.raw(`fetch ${hasBytes ? BYTE_ROWS_PER_FETCH : ROWS_PER_FETCH} from backup`);

  await tx.execute(sql`
    declare backup no scroll cursor for
    select to_json(array[${sql.join(values, sql`, `)}]) as entry from ${sql.identifier(name)}`);

  for (;;) {
    const rows = await select(tx, z.object({ entry: z.unknown() }), fetch);
    if (rows.length === 0) break;
    yield* rows.map(({ entry }) => parseEntry(entry));
  }
  await tx.execute(sql`close backup`);
}

/** What Forge enqueued, not pg-boss's rows, whose form is its own. Those in progress come first. */
async function pendingJobs(tx: Db): Promise<Entry[]> {
  const { rows } = await tx.execute(sql`
    select data as job, floor(extract(epoch from start_after) * 1000)::float8 as "dueMs"
    from pgboss.job where state <= 'active' order by state = 'created', created_on, id`);

  return rows.map(parseEntry);
}
