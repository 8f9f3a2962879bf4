// What the database says of itself, so that a new table is backed up without being listed anywhere.
import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../database/db.js";

const tableSchema = z.object({
  name: z.string(),
  /** Without computed columns. `type` is SQL. */
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});
export type Table = z.infer<typeof tableSchema>;

export async function select<Row>(db: Db, row: z.ZodType<Row>, query: SQL): Promise<Row[]> {
  return z.array(row).parse((await db.execute(query)).rows);
}

/** All but the list of migrations, and the tables that extensions bring along. */
export function listTables(db: Db): Promise<Table[]> {
  const query = sql`
    select relname::text as name,
      json_agg(
        json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum
      ) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = to_regnamespace(quote_ident(current_schema())) and relkind = 'r'
      and relname <> 'schema_versions' and attnum > 0 and not attisdropped and attgenerated = ''
      and not exists (
        select from pg_depend
        where classid = 'pg_class'::regclass and objid = pg_class.oid and deptype = 'e'
      )
    group by relname order by relname`;

  return select(db, tableSchema, query);
}

/** Those that have been used. */
export function listSequences(db: Db): Promise<{ sequence: string; value: string }[]> {
  const query = sql`
    select sequencename::text as sequence, last_value::text as value from pg_sequences
    where schemaname = current_schema() and last_value is not null order by 1`;

  return select(db, z.object({ sequence: z.string(), value: z.string() }), query);
}

/** For each foreign key, the statements that take it away and put it back. */
export function listForeignKeys(db: Db): Promise<{ remove: string; add: string }[]> {
  const query = sql`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as remove,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname,
        pg_get_constraintdef(oid)) as add
    from pg_constraint
    where contype = 'f' and connamespace = to_regnamespace(quote_ident(current_schema()))`;

  return select(db, z.object({ remove: z.string(), add: z.string() }), query);
}

/** 0 if Forge has never set this database up. */
export async function schemaVersion(db: Db): Promise<number> {
  const table = await db.execute(sql`select 1 where to_regclass('schema_versions') is not null`);
  if (table.rows.length === 0) return 0;

  const query = sql`select max(version) as version from schema_versions`;
  const [latest] = await select(db, z.object({ version: z.number().nullable() }), query);
  return latest?.version ?? 0;
}

/** Gives values one text form, whatever the server's settings, until the transaction ends. */
export async function usePortableText(tx: Db): Promise<void> {
  await tx.execute(sql`
    select set_config('timezone', 'UTC', true), set_config('datestyle', 'ISO, YMD', true),
      set_config('intervalstyle', 'postgres', true), set_config('extra_float_digits', '3', true),
      set_config('bytea_output', 'hex', true)`);
}
