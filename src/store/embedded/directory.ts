import { existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { execa } from "execa";
import type { Logger } from "pino";
import { UserError } from "../../domain/errors.js";
import { firstLine } from "../../text/words.js";

/** The major version of PostgreSQL inside the pinned PGlite. Each has its own file format. */
const POSTGRES_MAJOR = "19";

const INITIALISE = `
const [, library, dir] = process.argv;
const { PGlite } = require(library);

PGlite.create(dir, { initDbStartParams: ["--set", "shared_buffers=32MB"] })
  .then((pglite) => pglite.close())
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
`;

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

  // A name of its own, since the process that a killed Forge started may still be writing.
  const drafts = `${dir}.new`;
  await rm(drafts, { recursive: true, force: true, maxRetries: 10 });
  await mkdir(drafts, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(join(drafts, "draft-"));

  await initialise(draft);

  // PGlite unpacks the first files without syncing them.
  for (const path of await readdir(draft, { recursive: true })) await sync(join(draft, path));
  await sync(draft);

  await rename(draft, dir);
  await sync(dirname(dir));
  await rm(drafts, { recursive: true, force: true, maxRetries: 10 });
}

/**
 * In a process of its own, because it takes over 500 MB, of which the allocator would keep much.
 * That process ends too soon to gain from the optimising compiler.
 */
async function initialise(dir: string): Promise<void> {
  const library = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const { failed, stderr, signal, exitCode } = await execa(
    process.execPath,
    ["--liftoff-only", "--input-type=commonjs", "--eval", INITIALISE, library, dir],
    { extendEnv: false, env: {}, stdin: "ignore", reject: false },
  );
  if (!failed) return;

  const reason = firstLine(stderr ?? "").slice(0, 300) || `it ended with ${signal ?? exitCode}`;
  throw new UserError(
    `The embedded database could not be created in ${dirname(dir)} (${reason}). ` +
      "Check the disk, the directory's permissions, and that 1 GB of memory is free.",
  );
}

async function sync(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}
