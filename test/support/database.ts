import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations/migrate.js";
import { openStore } from "../../src/store/open.js";
import { testNeeding } from "./machine.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CACHE = join(ROOT, "node_modules/.cache/forge-database");
const SERVER_URL = process.env.FORGE_TEST_DATABASE_URL;

/** Besides the migrations, these decide what a first start leaves behind. */
const TEMPLATE_INPUTS = [
  "node_modules/@electric-sql/pglite/package.json",
  "node_modules/pg-boss/package.json",
  "src/store/queue/queues.ts",
];

async function template() {
  const hash = createHash("sha256").update(JSON.stringify(MIGRATIONS));
  for (const path of TEMPLATE_INPUTS) hash.update(readFileSync(join(ROOT, path)));

  const prepared = join(CACHE, hash.digest("hex").slice(0, 16));
  if (existsSync(prepared)) return prepared;

  await mkdir(CACHE, { recursive: true });
  const dataDir = await mkdtemp(join(CACHE, "draft-"));

  try {
    const store = await openStore({ dataDir, log: pino({ level: "silent" }) });
    await store.close();
    await rename(join(dataDir, "database"), prepared);
  } catch (error) {
    // Another test worker may have finished first.
    if (!existsSync(prepared)) throw error;
  } finally {
    await rm(dataDir, { recursive: true });
  }

  return prepared;
}

/** Gives a data directory an empty, migrated PGlite database, which saves the slow first start. */
export async function prepareDataDir(dir) {
  await cp(await template(), join(dir, "database"), { recursive: true });
  return dir;
}

export const postgresTest = testNeeding(
  "PostgreSQL (FORGE_TEST_DATABASE_URL)",
  Boolean(SERVER_URL),
);

/** Runs a statement on the test server, from outside the databases that tests create. */
export async function onPostgresServer(statement) {
  const client = new pg.Client({ connectionString: SERVER_URL });
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The URL of an empty database, which is dropped when the current `postgresTest` ends. */
export async function createPostgresDatabase() {
  const name = `forge_test_${randomBytes(6).toString("hex")}`;
  await onPostgresServer(`create database ${name}`);
  onTestFinished(() => onPostgresServer(`drop database ${name} with (force)`));

  const url = new URL(SERVER_URL);
  url.pathname = `/${name}`;
  return url.href;
}
