import { existsSync } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Logger } from "pino";
import { UserError } from "../../core/errors.js";
import { startEngine } from "./engine.js";

/** The major version of PostgreSQL inside the pinned PGlite. Each has its own file format. */
const POSTGRES_MAJOR = "19";

/** Makes sure that `dir` holds a database that this PGlite can read. The caller holds the lock. */
export async function ensureDirectory(dir: string, log: Logger): Promise<void> {
  if (!existsSync(dir) || (await readdir(dir)).length === 0) await createDirectory(dir, log);

  const versionFile = join(dir, "PG_VERSION");
  if (!existsSync(versionFile)) {
    throw new UserError(
      `${dir} is not a database. Move it away, or choose another FORGE_DATA_DIR.`,
    );
  }

  const found = (await readFile(versionFile, "utf8")).trim();
  if (found !== POSTGRES_MAJOR) {
    throw new UserError(
      `The database in ${dir} has PostgreSQL ${found}'s format, and this Forge reads ` +
        `${POSTGRES_MAJOR}'s. Use the version of Forge that wrote it, or move it away to start empty.`,
    );
  }
}

/** Builds beside `dir` and then renames, so that a crash leaves a whole database or none. */
async function createDirectory(dir: string, log: Logger): Promise<void> {
  log.info(`Creating the embedded database in ${dir}`);

  const draft = `${dir}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });

  const pglite = await startEngine(draft, log);
  await pglite.close();

  // PGlite unpacks the first files without syncing them.
  for (const path of await readdir(draft, { recursive: true })) await sync(join(draft, path));
  await sync(draft);

  await rename(draft, dir);
  await sync(dirname(dir));
}

async function sync(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}
