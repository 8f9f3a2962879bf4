import { max, sql } from "drizzle-orm";
import { UserError } from "../../domain/errors.js";
import type { Db } from "../database/db.js";
import { schemaVersions } from "../schema/tables.js";
import { initial } from "./001-initial.js";
import { lessonReplacement } from "./002-lesson-replacement.js";

/** Each is a list of statements, and its position is its version. Append; never edit one. */
export const MIGRATIONS: readonly (readonly string[])[] = [initial, lessonReplacement];

/** "forge" in ASCII. */
const MIGRATION_LOCK = 0x66_6f_72_67_65;

/** Brings the tables up to date. Processes that start together take turns. */
export async function migrate(tx: Db, migrations = MIGRATIONS): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  await tx.execute(sql`create table if not exists schema_versions (version integer primary key)`);

  const [latest] = await tx.select({ version: max(schemaVersions.version) }).from(schemaVersions);
  const applied = latest?.version ?? 0;

  if (applied > migrations.length) {
    throw new UserError(
      `The database was written by a newer Forge (schema ${applied}; this one knows ` +
        `${migrations.length}). Upgrade Forge, or restore a backup from before the upgrade.`,
    );
  }

  for (const [offset, statements] of migrations.slice(applied).entries()) {
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.insert(schemaVersions).values({ version: applied + offset + 1 });
  }
}
