import { randomBytes, randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { getTableConfig } from "drizzle-orm/pg-core";
import { describe, expect } from "vitest";
import { SupersededError } from "../../../src/domain/errors.js";
import { openEventLog, readEvents } from "../../../src/store/log/event-log.js";
import { migrate } from "../../../src/store/migrations/migrate.js";
import { markHandled, readDelivery, storeDelivery } from "../../../src/store/queries/deliveries.js";
import { postMessage, readMessages } from "../../../src/store/queries/inbox.js";
import * as pulls from "../../../src/store/queries/pull-requests.js";
import * as runs from "../../../src/store/queries/runs.js";
import { spentToday } from "../../../src/store/queries/spending.js";
import * as schema from "../../../src/store/schema/tables.js";
import { createPostgresDatabase, postgresTest } from "../../support/database.js";
import { bothDatabases, eventually, newRun, openTestStore, runFields } from "../stores.js";

const testOnBoth = bothDatabases();

const AWKWARD = { zebra: "nul \0, half \ud83d, whole 😀", a: [{ y: 1, x: null }], "\0": "'); --" };
const say = (text) => ({ type: "user_message", text });
const ids = (list) => list.map((run) => run.id);

describe("migrations", () => {
  testOnBoth("they create exactly the columns that the schema describes", async ({ db }) => {
    const { rows } = await db.execute(sql`
      select table_name as table, column_name as name, data_type as type,
        is_nullable = 'NO' as required, column_default is not null or is_identity = 'YES' as filled
      from information_schema.columns where table_schema = 'public'`);

    const described = Object.values(schema)
      .map(getTableConfig)
      .flatMap((table) =>
        table.columns.map((column) => ({
          table: table.name,
          name: column.name,
          type: column.getSQLType().endsWith("[]") ? "ARRAY" : column.getSQLType(),
          required: column.notNull,
          filled: column.hasDefault,
        })),
      );

    const lines = (columns) => columns.map((column) => JSON.stringify(column)).sort();
    expect(lines(rows)).toEqual(lines(described));
  });

  testOnBoth("a database from a newer Forge is refused", async (store) => {
    const attempt = store.transaction(async (tx) => {
      await tx.insert(schema.schemaVersions).values({ version: 999 });
      await migrate(tx);
    });

    await expect(attempt).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringContaining("newer Forge (schema 999"),
    });
  });
});

describe("deliveries", () => {
  testOnBoth("a delivery is stored once, unchanged, and marked when handled", async ({ db }) => {
    const id = randomUUID();

    expect(await storeDelivery(db, { id, event: "issues", trigger: AWKWARD })).toBe(true);
    expect(await storeDelivery(db, { id, event: "issues", trigger: "other" })).toBe(false);

    const stored = await readDelivery(db, id);
    expect(JSON.stringify(stored.trigger)).toBe(JSON.stringify(AWKWARD));
    expect(stored).toMatchObject({ receivedAt: expect.any(Date), handledAt: null });

    await markHandled(db, id);
    expect((await readDelivery(db, id)).handledAt).toBeInstanceOf(Date);
    expect(await readDelivery(db, "never\0seen")).toBeUndefined();
  });

  testOnBoth("JSON that is not an object keeps its type", async ({ db }) => {
    for (const trigger of [null, "123", '{"a":1}', "", 0, false]) {
      const id = randomUUID();
      await storeDelivery(db, { id, event: "issues", trigger });
      expect((await readDelivery(db, id)).trigger).toBe(trigger);
    }
  });
});

describe("runs", () => {
  testOnBoth("a branch has one live run, however many are asked for at once", async (store) => {
    const fields = runFields({ request: AWKWARD });
    const create = () => store.transaction((tx) => runs.createRun(tx, fields));

    const [first, ...others] = (await Promise.all([create(), create(), create()])).filter(Boolean);
    expect(others).toEqual([]);
    expect(first).toMatchObject({ ...fields, state: "queued", attempt: 0, crashes: 0 });
    expect(first.id).toMatch(/^[0-9a-z]{12}$/);
    expect(await runs.liveRunOnBranch(store.db, fields.repositoryId, fields.branch)).toEqual(first);

    await runs.settleRun(store.db, first.id, 0, { state: "waiting" });
    expect(await create()).toBeUndefined();

    await runs.settleRun(store.db, first.id, 0, { state: "finished", result: "stopped" });
    expect(
      await runs.liveRunOnBranch(store.db, fields.repositoryId, fields.branch),
    ).toBeUndefined();

    const second = await create();
    const onBranch = await runs.runsOnBranch(store.db, fields.repositoryId, fields.branch);
    expect(ids(onBranch)).toEqual([second.id, first.id]);
    expect(await runs.latestRunFor(store.db, fields.repositoryId, 1)).toEqual(second);
    expect(await runs.latestRunFor(store.db, fields.repositoryId, 2)).toBeUndefined();
    expect(await runs.liveRunIds(store.db)).toContain(second.id);
    expect(await runs.liveRunIds(store.db)).not.toContain(first.id);
  });

  testOnBoth("claims count attempts and crashes, and only the latest may settle", async (store) => {
    const { db } = store;
    const { id } = await newRun(store);
    const finish = (attempt) =>
      runs.settleRun(db, id, attempt, { state: "finished", result: "changed" });

    expect(await runs.wakeRun(db, id)).toBe(false);
    expect(await runs.claimRun(db, id)).toMatchObject({ state: "running", attempt: 1, crashes: 0 });
    expect(await runs.claimRun(db, id)).toMatchObject({ attempt: 2, crashes: 1 });
    await expect(finish(1)).rejects.toThrow(SupersededError);

    await runs.settleRun(db, id, 2, { state: "waiting" });
    expect(await runs.claimRun(db, id)).toBeUndefined();
    expect(await runs.wakeRun(db, id)).toBe(true);
    expect(await runs.claimRun(db, id)).toMatchObject({ attempt: 3, crashes: 1, finishedAt: null });

    await finish(3);
    expect(await runs.getRun(db, id)).toMatchObject({
      result: "changed",
      finishedAt: expect.any(Date),
    });
    expect(await runs.claimRun(db, id)).toBeUndefined();
    await expect(runs.settleRun(db, id, 3, { state: "queued" })).rejects.toThrow(SupersededError);
  });

  testOnBoth("a run keeps its status comment and the first reason to stop", async (store) => {
    const { id } = await newRun(store);

    await runs.setStatusComment(store.db, id, "9007199254740993");
    await runs.requestStop(store.db, id, "asked\0");
    await runs.requestStop(store.db, id, "closed");

    expect(await runs.getRun(store.db, id)).toMatchObject({
      statusCommentId: "9007199254740993",
      stopReason: "asked\uFFFD",
    });
  });

  testOnBoth("runs are listed newest first, filtered and in pages", async (store) => {
    const repository = randomUUID();
    const made = [];
    for (let count = 0; count < 3; count++) made.unshift(await newRun(store, { repository }));
    const elsewhere = await newRun(store);
    await runs.claimRun(store.db, made[1].id);

    const list = async (filter) => ids(await runs.listRuns(store.db, { limit: 2, ...filter }));
    expect(await list({})).toEqual([elsewhere.id, made[0].id]);
    expect(await list({ repository })).toEqual([made[0].id, made[1].id]);
    expect(await list({ repository, before: made[1].id })).toEqual([made[2].id]);
    expect(await list({ repository, state: "running" })).toEqual([made[1].id]);
  });
});

describe("the event log", () => {
  testOnBoth("a later attempt reads back the same bytes, and goes on numbering", async (store) => {
    const { id } = await newRun(store);
    const usage = { inputTokens: 1, outputTokens: 1, cachedTokens: 0 };
    const wire = { payload: AWKWARD, api: "chat" };
    const reply = { wire, usage, text: AWKWARD.zebra, calls: [], cutOff: false };

    await runs.claimRun(store.db, id);
    const written = await openEventLog(store, id, 1).append([
      say(AWKWARD.zebra),
      { type: "model_replied", reply, durationMs: 5 },
    ]);

    await runs.claimRun(store.db, id);
    const resumed = openEventLog(store, id, 2);
    const read = await resumed.read();

    expect(JSON.stringify(read)).toBe(JSON.stringify(written));
    expect(read[0].text).toBe(AWKWARD.zebra);
    expect(JSON.stringify(read[1].reply.wire.payload)).toBe(JSON.stringify(AWKWARD));
    expect(await resumed.append([say("again")])).toMatchObject([{ seq: 3, attempt: 2 }]);
  });

  testOnBoth("appends that come together get a number each", async (store) => {
    const log = openEventLog(store, (await newRun(store)).id, 0);
    await Promise.all(["a", "b", "c", "d"].map((text) => log.append([say(text)])));

    expect((await log.read()).map((event) => event.seq)).toEqual([1, 2, 3, 4]);
  });

  testOnBoth(
    "a superseded attempt, or an append that fails halfway, writes nothing",
    async (store) => {
      const { id } = await newRun(store);
      await runs.claimRun(store.db, id);
      const [stale, current] = [openEventLog(store, id, 0), openEventLog(store, id, 1)];
      const pack = { name: "pack", bytes: Buffer.from("pack") };
      const tooLongToIndex = { name: randomBytes(9000).toString("hex"), bytes: pack.bytes };

      await expect(stale.append([say("late")], [pack])).rejects.toThrow(SupersededError);
      await expect(current.append([say("half")], [pack, tooLongToIndex])).rejects.toThrow(
        /^index row/,
      );
      await expect(current.append([{ type: "unheard_of" }], [pack])).rejects.toThrow();

      expect(await readEvents(store.db, id)).toEqual([]);
      expect(await current.readAttachment("pack")).toBeUndefined();
    },
  );

  testOnBoth("an attempt that loses its run midway adds no event and no cost", async (store) => {
    const { id, installationId } = await newRun(store);
    const usage = { inputTokens: 1, outputTokens: 1, cachedTokens: 0 };
    const reply = { usage, costUsd: 2, text: "", calls: [], cutOff: false };
    const replied = { type: "model_replied", reply, durationMs: 5 };
    const before = await spentToday(store.db, installationId);

    const [log, twin] = [openEventLog(store, id, 0), openEventLog(store, id, 0)];
    for (const handle of [log, twin, log]) await handle.append([replied]);
    await runs.claimRun(store.db, id);
    await expect(log.append([replied])).rejects.toThrow(SupersededError);

    expect((await log.read()).map((event) => event.seq)).toEqual([1, 2, 3]);
    expect(await spentToday(store.db, installationId)).toBe(before + 6);
  });

  testOnBoth(
    "an attachment keeps its bytes, and a new one of its name replaces it",
    async (store) => {
      const log = openEventLog(store, (await newRun(store)).id, 0);
      const otherLog = openEventLog(store, (await newRun(store)).id, 0);

      for (const size of [2 ** 21 + 1, 2 ** 20, 0]) {
        const bytes = randomBytes(size);
        await log.append([], [{ name: "pack", bytes }]);
        expect((await log.readAttachment("pack")).equals(bytes)).toBe(true);
      }

      expect(await otherLog.readAttachment("pack")).toBeUndefined();
    },
  );
});

describe("the inbox", () => {
  const message = (text) => ({ kind: "instruction", author: "maintainer", text });

  testOnBoth("a run reads its own messages in order, from where it left off", async (store) => {
    const [run, other] = [await newRun(store), await newRun(store)];
    const post = (id, text) => store.transaction((tx) => postMessage(tx, id, message(text)));

    await post(run.id, "one \0 \ud83d end");
    await post(other.id, "not yours");
    await post(run.id, "two");

    const [first, ...rest] = await readMessages(store.db, run.id, 0);
    expect(first).toEqual({ id: expect.any(Number), ...message("one \uFFFD \uFFFD end") });
    expect(rest).toMatchObject([message("two")]);
    expect(await readMessages(store.db, run.id, first.id)).toEqual(rest);
  });

  postgresTest("a message cannot overtake one that is not yet committed", async () => {
    const store = await openTestStore({ databaseUrl: await createPostgresDatabase() });
    const { id } = await newRun(store);
    const blocked = sql`
      select 1 from pg_stat_activity
      where datname = current_database() and wait_event = 'transactionid'`;
    let second: Promise<void>;

    await store.transaction(async (tx) => {
      await postMessage(tx, id, message("first"));
      second = store.transaction((other) => postMessage(other, id, message("second")));

      await eventually(async () => expect((await store.db.execute(blocked)).rows).not.toEqual([]));
      expect(await readMessages(store.db, id, 0)).toEqual([]);
    });

    await second;
    expect(await readMessages(store.db, id, 0)).toMatchObject([
      message("first"),
      message("second"),
    ]);
  });
});

testOnBoth("Forge's own pull requests are found by number and by issue", async ({ db }) => {
  const repositoryId = randomUUID();
  const older = { repositoryId, number: 9, branch: "forge/issue-1", issue: 1 };
  const newer = { ...older, number: 10, branch: "forge/issue-1-2" };

  for (const pull of [newer, older, older]) await pulls.recordPullRequest(db, pull);

  expect(await pulls.findPullRequest(db, repositoryId, 9)).toMatchObject(older);
  expect(await pulls.findPullRequest(db, "another", 9)).toBeUndefined();
  expect(await pulls.latestPullRequestForIssue(db, repositoryId, 1)).toMatchObject(newer);
  expect(await pulls.latestPullRequestForIssue(db, repositoryId, 2)).toBeUndefined();
});
