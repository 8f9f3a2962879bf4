import fs, { existsSync, statSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { createHousekeeping } from "../../../src/store/embedded/housekeeping.js";
import { readDelivery, storeDelivery } from "../../../src/store/queries/deliveries.js";
import { prepareDataDir } from "../../support/database.js";
import { writeFiles } from "../../support/git.js";
import { tempDir } from "../../support/temp.js";
import { bothDatabases, eventually, openTestStore, startStoreProcess } from "../stores.js";

vi.mock("node:fs/promises", { spy: true });

const { embedded } = bothDatabases();

async function expectRefusal(dataDir, words) {
  const error = await openTestStore({ dataDir }).catch((thrown) => thrown);

  expect(error).toMatchObject({ name: "UserError", message: expect.stringContaining(words) });
  expect(error.message).not.toContain("\n");
}

test("a second process is refused, and after kill -9 it finds the rows and the jobs", async () => {
  const dataDir = await prepareDataDir(join(tempDir(), "long-".repeat(30)));
  const first = startStoreProcess("work", dataDir);
  await eventually(() => expect(first.output()).toContain("working"));

  await expectRefusal(dataDir, "Another Forge process is using");
  await first.kill();

  const store = await openTestStore({ dataDir });
  expect(await readDelivery(store.db, "first")).toMatchObject({ trigger: { kept: true } });

  const seen = [];
  await store.queues.work("dispatch", { concurrency: 2 }, async (job) => {
    seen.push(job.deliveryId);
  });
  await eventually(() => expect(seen).toEqual(["first", "second"]));
});

test("what a killed first start left behind is discarded", async () => {
  const dataDir = tempDir();
  writeFiles(dataDir, { "database.new/PG_VERSION": "19\n", "database.new/global/pg_control": "" });

  const store = await openTestStore({ dataDir });

  expect(await storeDelivery(store.db, { id: "1", event: "issues", trigger: {} })).toBe(true);
  expect(existsSync(join(dataDir, "database.new"))).toBe(false);
  expect(statSync(join(dataDir, "database")).mode & 0o077).toBe(0);
});

test("a directory that cannot be used is named in one line, and left alone", async () => {
  const root = tempDir();
  writeFiles(root, { "old/database/PG_VERSION": "16\n", "other/database/notes": "mine", file: "" });

  await expectRefusal(join(root, "old"), "PostgreSQL 16's format");
  // The same answer again shows that the refusal gave the lock back.
  await expectRefusal(join(root, "old"), "PostgreSQL 16's format");
  await expectRefusal(join(root, "other"), "is not a database");
  await expectRefusal(join(root, "file"), "Set FORGE_DATA_DIR to a writable directory");
  expect(fs.readdirSync(join(root, "other/database"))).toEqual(["notes"]);
});

test("every commit is synced to disk before it returns", async () => {
  const store = await embedded();
  const syncs = vi.spyOn(fs, "fsyncSync");
  onTestFinished(() => syncs.mockRestore());

  for (const id of ["a", "b", "c"]) {
    await store.transaction(async (tx) => {
      await storeDelivery(tx, { id, event: "issues", trigger: {} });
      syncs.mockClear();
    });

    expect(syncs.mock.calls.length).toBeGreaterThanOrEqual(1);
  }
});

test("a PANIC ends the process before a commit is reported", async () => {
  const child = startStoreProcess("failing-disk", await prepareDataDir(tempDir()));

  expect(await child.exitCode).toBe(1);
  expect(child.output()).toContain("The embedded database failed (PANIC:");
  expect(child.output()).not.toContain("committed");
});

test("an error that quotes the word PANIC is only an error", async () => {
  const store = await embedded();
  const failing = store.transaction((tx) => tx.execute(sql`select ${"x\nPANIC: y"}::integer`));

  await expect(failing).rejects.toThrow("invalid input syntax");
});

test("deliveries are refused while the disk is nearly full", async () => {
  const store = await embedded();

  vi.mocked(statfs).mockResolvedValueOnce({ bsize: 2 ** 20, bavail: 511 });
  expect(await store.canAccept()).toBe(false);

  vi.mocked(statfs).mockResolvedValueOnce({ bsize: 2 ** 20, bavail: 512 });
  expect(await store.canAccept()).toBe(true);
});

test("a chain of queries lets the event loop turn", async () => {
  const { db } = await embedded();
  let turned = false;

  setImmediate(() => {
    turned = true;
  });
  for (let count = 0; count < 3; count++) await db.execute(sql`select 1`);

  expect(turned).toBe(true);
});

test("housekeeping checkpoints a grown WAL and reclaims dead rows", async () => {
  const { db } = await embedded();
  const round = createHousekeeping(db);
  const value = async (query) => (await db.execute(sql`select (${query})::text`)).rows[0];
  const checkpoint = () => value(sql`select redo_lsn from pg_control_checkpoint()`);
  const size = () => value(sql`pg_relation_size('litter')`);

  await db.execute(sql`create table litter (id integer)`);
  const [firstCheckpoint, emptySize] = [await checkpoint(), await size()];
  await db.execute(sql`insert into litter select generate_series(1, 1000)`);
  await db.execute(sql`delete from litter`);

  await round();
  expect(await checkpoint()).toEqual(firstCheckpoint);
  expect(await size()).not.toEqual(emptySize);

  await db.execute(
    sql`select pg_logical_emit_message(true, 'filler', repeat(repeat('x', 1024), 34000))`,
  );
  await round();
  expect(await checkpoint()).not.toEqual(firstCheckpoint);

  for (let count = 0; count < 60; count++) await round();
  expect(await size()).toEqual(emptySize);
});
