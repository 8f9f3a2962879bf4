import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { ciHintSchema } from "../../../src/app/intake/ci-triggers.js";
import { triggerSchema } from "../../../src/app/intake/trigger.js";
import { enqueueRun } from "../../../src/app/shared/enqueue.js";
import { requestOf } from "../../../src/app/shared/request.js";
import { foldEvents } from "../../../src/domain/run-fold.js";
import { backUpTo, restoreFrom } from "../../../src/server/control/backup-actions.js";
import { backUp } from "../../../src/store/backup/backup.js";
import { listForeignKeys, listTables } from "../../../src/store/backup/catalogue.js";
import { restore } from "../../../src/store/backup/restore.js";
import { readEvents } from "../../../src/store/log/event-log.js";
import { MIGRATIONS, migrate } from "../../../src/store/migrations/migrate.js";
import { readAttachment, writeAttachment } from "../../../src/store/queries/attachments.js";
import { storeDelivery } from "../../../src/store/queries/deliveries.js";
import { claimRun, getRun } from "../../../src/store/queries/runs.js";
import { deliveries, lessons, runs } from "../../../src/store/schema/tables.js";
import { createPostgresDatabase, postgresTest } from "../../support/database.js";
import { tempDir } from "../../support/temp.js";
import { bothDatabases, eventually, newRun } from "../stores.js";

const { embedded } = bothDatabases();

const sampleOf = (version) =>
  fileURLToPath(new URL(`../samples/version-${version}.jsonl.gz`, import.meta.url));
const SAMPLE = sampleOf(MIGRATIONS.length);

const newPath = () => join(tempDir(), "backup.gz");
const linesOf = (path) => gunzipSync(readFileSync(path)).toString().trimEnd().split("\n");
const zipped = (lines) => gzipSync(`${lines.join("\n")}\n`);
const rowsOf = async (store, query) => (await store.db.execute(query)).rows;

/** The one embedded database, with no tables and no jobs. */
async function blank() {
  const store = await embedded();

  await store.db.execute(sql`drop schema public cascade`);
  await store.db.execute(sql`create schema public`);
  await store.db.execute(sql`delete from pgboss.job`);
  return store;
}

async function backupOf(store) {
  const path = newPath();
  await backUp(store, path);
  return path;
}

test.each(MIGRATIONS.map((_, at) => at + 1))(
  "the stored sample of version %i restores, and all of it can be read",
  async (version) => {
    const store = await blank();
    await restore(store, sampleOf(version));
    const all = await store.db.select().from(runs).orderBy(runs.ordinal);
    const states = [];

    for (const run of all) {
      const state = foldEvents(await readEvents(store.db, run.id));
      states.push(state);
      expect(requestOf(run).task.goal).toBe(state.task.goal);

      for (const name of state.packs) {
        const pack = await store.transaction((tx) => readAttachment(tx, run.id, name));
        expect(pack.toString("latin1", 0, 4)).toBe("PACK");
      }
    }
    expect(all).toMatchObject([
      { kind: "issue", result: "published" },
      { kind: "revise", result: "published" },
      { kind: "issue", state: "waiting" },
    ]);
    expect(states).toMatchObject([
      { outcome: { work: { evidence: { verdict: "verified" } } } },
      { outcome: { answers: [{ outcome: "addressed" }] } },
      { waiting: { stage: "question" } },
    ]);

    const stored = await store.db.select().from(deliveries);
    const types = stored.map(({ trigger }) => triggerSchema.or(ciHintSchema).parse(trigger).type);
    expect(types).toEqual(expect.arrayContaining(["issue_labelled", "command"]));
    expect(await store.db.select().from(lessons)).toMatchObject([{ paths: ["src/**"] }]);

    expect((await newRun(store)).ordinal).toBeGreaterThan(all.at(-1).ordinal);
  },
);

test("a replacement that version 1 named only in words becomes a field", async () => {
  const store = await blank();
  await restore(store, sampleOf(1), MIGRATIONS.slice(0, 1));
  await store.db.execute(sql`
    update lessons set state = 'ended', ending = 'replaced by L2; replaced by L13'`);
  await store.transaction(migrate);

  expect(await store.db.select().from(lessons)).toMatchObject([{ replacedBy: 13 }]);
});

test("an older backup is migrated with its rows, and a table that nobody listed is backed up", async () => {
  const store = await blank();
  const later = [
    ...MIGRATIONS,
    [
      `create table "Later" (run text references runs, size int generated always as (length(run)) stored)`,
      `insert into "Later" select id from runs`,
      "alter table runs rename column subject to number",
    ],
  ];

  await store.transaction((tx) => migrate(tx, later.with(-1, [])));
  await expect(restore(store, SAMPLE, later)).rejects.toThrow(/has the tables of schema \d+, and/);

  await restore(await blank(), SAMPLE, later);
  const keys = await listForeignKeys(store.db);
  const path = await backupOf(store);
  await expect(restore(await blank(), path)).rejects.toThrow(/by a newer Forge \(schema/);

  await restore(store, path, later);
  const joined = sql`select number, size from "Later" join runs on id = run order by number`;
  expect(await rowsOf(store, joined)).toEqual([1, 2, 3].map((number) => ({ number, size: 12 })));
  expect(await listForeignKeys(store.db)).toEqual(expect.arrayContaining(keys));
});

test("a file that is cut, damaged, newer or no backup is refused by name, and leaves nothing", async () => {
  const store = await blank();
  const whole = readFileSync(SAMPLE);
  const lines = linesOf(SAMPLE);
  const path = newPath();

  for (const [bytes, complaint] of [
    [whole.subarray(0, -100), "is cut short or damaged"],
    [Buffer.concat([whole.subarray(0, -8), Buffer.alloc(8)]), "is cut short or damaged"],
    [zipped(lines.slice(0, -1)), "is cut short or damaged (it has no end mark)"],
    [zipped(lines.with(1, "{")), "is cut short or damaged (line 2"],
    [zipped(lines.with(1, '{"table":"x","columns":["y"]}')), "holds x.y"],
    [zipped(['{"forgeBackup":2}']), "was written by a newer Forge (format 2"],
    ["Some text\n", "is not a Forge backup"],
  ]) {
    writeFileSync(path, bytes);
    await expect(restore(store, path)).rejects.toThrow(`${path} ${complaint}`);
    expect(await listTables(store.db)).toEqual([]);
  }
  await expect(restore(store, `${path}.missing`)).rejects.toThrow(/Cannot read .*no such file/);
});

test("a backup is private and replaces no file, and a restore replaces no data", async () => {
  const store = await blank();
  await expect(backupOf(store)).rejects.toThrow("never used this database");

  await store.transaction(migrate);
  await restore(store, SAMPLE);
  await expect(restore(store, SAMPLE)).rejects.toThrow("The database is not empty");

  const path = await backupOf(store);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(backUp(store, path)).rejects.toThrow("exists already");
  await expect(backUp(store, join(path, "below"))).rejects.toThrow("Cannot write");
  expect(readdirSync(join(path, ".."))).toEqual(["backup.gz"]);
});

postgresTest(
  "everything goes from PGlite to PostgreSQL and back, with its pending work",
  async () => {
    const store = await blank();
    await restore(store, SAMPLE);
    await store.db.execute(sql`delete from pgboss.job`);

    const bytes = randomBytes(2 ** 20 + 1);
    const run = await newRun(store, { requester: "\\N\t'\"\r\n\u2028 é😀", request: "\0\ud800" });
    await store.transaction(async (tx) => {
      await claimRun(tx, run.id);
      await enqueueRun(store, tx, run);
      await writeAttachment(tx, run.id, { name: "pack", bytes });

      for (const [id, delaySeconds] of [["later", 3600], ["first"], ["second"]]) {
        await storeDelivery(tx, { id, event: "issues", trigger: {} });
        await store.queues.enqueue(tx, {
          queue: "dispatch",
          key: "k",
          deliveryId: id,
          delaySeconds,
        });
      }
    });
    const [first, second] = [await backupOf(store), newPath()];

    // A server that writes dates in a way of its own.
    const options = "?options=-c%20datestyle=SQL,DMY%20-c%20timezone=Asia/Tokyo";
    vi.stubEnv("DATABASE_URL", (await createPostgresDatabase()) + options);
    onTestFinished(() => vi.unstubAllEnvs());

    expect(await restoreFrom(first)).toMatch(/^Restored \d+ rows and 4 pending jobs/);
    await backUpTo(second);
    await restore(await blank(), second);

    // Sorted, because rows have no order. The run that was running is queued.
    const dataOf = (path) => linesOf(path).filter((line) => !/^\{"(job|forgeBackup)"/.test(line));
    const expected = dataOf(first).map((line) => line.replace('"running"', '"queued"'));
    expect(dataOf(await backupOf(store)).sort()).toEqual(expected.sort());
    expect(await getRun(store.db, run.id)).toMatchObject({ requester: run.requester });
    const copy = await store.transaction((tx) => readAttachment(tx, run.id, "pack"));
    expect(copy.equals(bytes)).toBe(true);

    const seen = { dispatch: [], runs: [] };
    for (const queue of ["dispatch", "runs"]) {
      await store.queues.work(queue, { concurrency: 1 }, async (job) => {
        seen[queue].push(job.deliveryId ?? job.runId);
      });
    }
    await eventually(() => expect(seen).toEqual({ dispatch: ["first", "second"], runs: [run.id] }));
    await store.queues.stop();
  },
);
