import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { pino } from "pino";
import { afterAll, onTestFinished, test, vi } from "vitest";
import { openStore } from "../../src/store/open.js";
import { createRun } from "../../src/store/queries/runs.js";
import { createPostgresDatabase, postgresTest, prepareDataDir } from "../support/database.js";
import { tempDir } from "../support/temp.js";

export const log = pino({ level: "silent" });

/** A store that is closed when the current test ends. */
export async function openTestStore(options) {
  const store = await openStore({ dataDir: options.dataDir ?? tempDir(), log, ...options });
  onTestFinished(() => store.close());
  return store;
}

/**
 * Returns a `test` that runs on both databases. PGlite is slow to start, so the tests of a file
 * share one, and `testOnBoth.embedded()` gives it to those that are about PGlite alone.
 */
export function bothDatabases() {
  let dataDir: string | undefined;
  let opening: ReturnType<typeof openStore> | undefined;

  function embedded() {
    dataDir ??= mkdtempSync(join(tmpdir(), "forge-test-"));
    opening ??= prepareDataDir(dataDir).then(() => openStore({ dataDir, log }));
    return opening;
  }

  afterAll(async () => {
    await (await opening)?.close();
    if (dataDir) rmSync(dataDir, { recursive: true });
  });

  function testOnBoth(name, body) {
    test(`${name} (PGlite)`, async () => {
      const store = await embedded();
      onTestFinished(() => store.queues.stop());
      await body(store);
    });

    postgresTest(`${name} (PostgreSQL)`, async () => {
      await body(await openTestStore({ databaseUrl: await createPostgresDatabase() }));
    });
  }

  return Object.assign(testOnBoth, { embedded });
}

/** The fields of a run in a repository that no other test uses. */
export function runFields(overrides = {}) {
  const repositoryId = randomUUID();

  return {
    repositoryId,
    repository: `acme/${repositoryId}`,
    installationId: "9007199254740993",
    branch: "forge/issue-1",
    kind: "issue",
    subject: 1,
    requester: "maintainer",
    request: {},
    ...overrides,
  };
}

export function newRun(store, overrides = {}) {
  return createRun(store.db, runFields(overrides));
}

export function eventually(check) {
  return vi.waitFor(check, { timeout: 90_000, interval: 10 });
}

/** Starts store-process.ts. `output()` is all that it has printed so far. */
export function startStoreProcess(scenario, dataDir, databaseUrl = "") {
  const script = fileURLToPath(new URL("store-process.ts", import.meta.url));
  const child = spawn(
    process.execPath,
    ["--import", "tsx", script, scenario, dataDir, databaseUrl],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );

  let output = "";
  child.stdout.on("data", (data) => {
    output += data;
  });

  const exitCode = once(child, "close").then(([code]) => code);
  const kill = () => {
    child.kill("SIGKILL");
    return exitCode;
  };

  onTestFinished(kill);
  return { output: () => output, exitCode, kill };
}
