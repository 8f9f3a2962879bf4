import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { eq, sql } from "drizzle-orm";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { issueTask } from "../../../src/app/intake/issue.js";
import { learn } from "../../../src/app/memory/learn.js";
import { cleanDatabase } from "../../../src/app/upkeep/clean-database.js";
import { cleanDisk, watchDisk } from "../../../src/app/upkeep/disk.js";
import { redeliver } from "../../../src/app/upkeep/redeliver.js";
import { keepRedelivering } from "../../../src/app/upkeep/schedule.js";
import { workOnRun } from "../../../src/app/worker/work-on-run.js";
import { parseAppSettings } from "../../../src/config/operator.js";
import { StopRequest } from "../../../src/domain/errors.js";
import { createGitHubApp } from "../../../src/github/app.js";
import { parseRepositoryConfig } from "../../../src/project/config.js";
import { isDatabaseOutage } from "../../../src/store/database/outage.js";
import { readAttachment, writeAttachment } from "../../../src/store/queries/attachments.js";
import { readDelivery, storeDelivery } from "../../../src/store/queries/deliveries.js";
import { recordLearningCall } from "../../../src/store/queries/lessons-repositories.js";
import { getRun } from "../../../src/store/queries/runs.js";
import { countSpending, spentToday } from "../../../src/store/queries/spending.js";
import { runs } from "../../../src/store/schema/tables.js";
import { createRedactor } from "../../../src/text/redact.js";
import { bothDatabases, log, newRun, openTestStore } from "../../store/stores.js";
import { createPostgresDatabase, postgresTest } from "../../support/database.js";
import { startGitHub } from "../../support/github/index.js";
import { tempDir } from "../../support/temp.js";
import { said, until } from "../../support/world.js";

// No test can fill the disk, so one that needs a full one says so here.
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, statfs: vi.fn(real.statfs) };
});
const fillDisk = () => statfs.mockResolvedValue({ bavail: 1, bsize: 4096 });
afterEach(() => statfs.mockReset());

const testOnBoth = bothDatabases();

async function setUp() {
  const hub = await startGitHub({ dir: tempDir() });
  onTestFinished(() => hub.close());

  const settings = parseAppSettings(hub.env);
  const store = await testOnBoth.embedded();
  const github = createGitHubApp(settings, createRedactor([]), log);
  await store.db.execute(sql`delete from runs`);
  await store.db.execute(sql`delete from bookmarks`);

  return { hub, store, services: { settings, store, github, log, dataDir: tempDir() } };
}

/** A run on this issue or pull request, with these columns. */
async function runOn(store, repo, { subject, branch = "feature", ...columns }) {
  const repository = {
    id: String(repo.id),
    name: repo.fullName,
    installationId: String(repo.installationId),
    cloneUrl: repo.cloneUrl,
    webUrl: repo.cloneUrl,
    defaultBranch: "main",
  };
  const request = {
    deliveryId: randomUUID(),
    trigger: { type: "label_removed", repository, number: subject, sender: "a", label: "forge" },
    repository,
    config: parseRepositoryConfig(undefined).config,
    task: issueTask({ kind: "issue", title: "Mend it", body: "", comments: [] }),
    base: "main",
    covered: [],
  };

  const place = { repositoryId: repository.id, repository: repository.name };
  const { id } = await newRun(store, { ...place, kind: "revise", subject, branch, request });
  await store.db
    .update(runs)
    .set({ result: null, ...columns })
    .where(eq(runs.id, id));
  return id;
}

const work = (services, runId) =>
  workOnRun(services, { runId, signal: new AbortController().signal });

async function delayOf(store, runId) {
  const { rows } = await store.db.execute(sql`
    select round(extract(epoch from start_after - created_on))::integer as seconds
    from pgboss.job where data ->> 'runId' = ${runId}`);
  return rows.map(({ seconds }) => seconds);
}

testOnBoth("today's spending is one installation's runs and learning calls", async ({ db }) => {
  const reply = (costUsd) => ({ type: "model_replied", reply: { costUsd } });
  const call = { repositoryId: "1", installationId: "a", inputTokens: 1, outputTokens: 1 };

  await countSpending(db, "a", [reply(64)]);
  await recordLearningCall(db, { ...call, usd: 32, at: new Date(Date.now() - 25 * 3_600_000) });
  await db.execute(sql`update daily_spending set day = day - 1`);

  await countSpending(db, "a", [reply(1), { type: "noted" }, reply(undefined), reply(2)]);
  await countSpending(db, "a", [reply(4)]);
  await countSpending(db, "b", [reply(16)]);
  await recordLearningCall(db, { ...call, usd: 0.5 });

  expect(await spentToday(db, "a")).toBe(7.5);
});

async function answerDeliveries(hub, status) {
  const server = createServer((_, response) => response.writeHead(status()).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());

  hub.deliverTo(`http://127.0.0.1:${server.address().port}`);
}

test("failed deliveries are sent again in order, until they arrive", async () => {
  const { hub, services } = await setUp();
  let status = 200;

  await answerDeliveries(hub, () => status);
  await hub.send("issues", {});
  status = 503;
  for (let count = 0; count < 4; count++) await hub.send("issues", {});

  for (status of [503, 200, 200]) {
    await redeliver(services);
    await hub.settled();
  }

  const [first, ...failed] = hub.deliveries.map(({ attempts }) => attempts);
  const asked = hub.requests.filter(({ method }) => method === "POST").map(({ path }) => path);
  expect([first, failed]).toEqual([[200], Array(4).fill([503, 503, 200])]);
  expect(asked).toEqual(asked.toSorted());
});

test("a delivery that keeps failing is asked for ever more rarely, and nine times in all", async () => {
  const { hub, services } = await setUp();
  const warn = vi.fn();
  const watched = { ...services, log: { info() {}, warn } };

  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  await answerDeliveries(hub, () => 503);
  const first = await hub.send("issues", {});

  async function resendsAfter(minutes, options) {
    vi.setSystemTime(Date.now() + minutes * 60_000);
    await redeliver(watched, options);
    await hub.settled();
    return first.attempts.length - 1;
  }

  const early = [];
  for (let round = 0; round < 8; round++) early.push(await resendsAfter(5));
  expect(early).toEqual([1, 2, 2, 3, 3, 3, 3, 4]);
  expect(await resendsAfter(0, { atOnce: true })).toBe(5);

  for (const resends of [6, 7, 8]) expect(await resendsAfter(700)).toBe(resends);
  expect(warn).not.toHaveBeenCalled();
  for (let round = 0; round < 3; round++) expect(await resendsAfter(700)).toBe(9);
  expect(warn.mock.calls).toEqual([[{ delivery: first.id }, expect.stringContaining("last time")]]);

  const second = await hub.send("issues", {});
  expect(await resendsAfter(0, { atOnce: true })).toBe(9);
  expect(second.attempts).toHaveLength(2);
});

test("failed deliveries are looked for at start and every five minutes, also after an error", async () => {
  const { hub, services } = await setUp();
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());

  async function nextRound(round) {
    const [callback, , ...args] = await until(
      "a round to be scheduled",
      () => timers.mock.calls.filter(([, ms]) => ms === 5 * 60_000)[round],
    );
    return () => callback(...args);
  }
  const looks = () => hub.requests.filter(({ path }) => path === "/app/hook/deliveries");

  hub.fail({ status: 404 });
  keepRedelivering(services);
  (await nextRound(0))();
  await nextRound(1);

  expect(looks().map(({ status }) => status)).toEqual([404, 200]);
});

test("old runs and deliveries are deleted, but not the runs of an open pull request", async () => {
  const { hub, store, services } = await setUp();
  const [repo, gone] = [await hub.createRepository(), await hub.createRepository({ name: "gone" })];
  const open = await repo.openPull({ head: "open", files: { a: "1" } });
  const closed = await repo.openPull({ head: "closed", files: { a: "2" } });
  await repo.close(closed.number);
  hub.deleteRepository(gone);

  const old = { state: "finished", updatedAt: new Date(0) };
  const on = (pull, columns) =>
    runOn(store, repo, { subject: pull.number, branch: pull.head, ...old, ...columns });
  const kept = [
    await on(open),
    await on(open),
    await on(closed, { branch: "recent" }),
    await on(closed, { branch: "recent", updatedAt: new Date() }),
    await on(closed, { branch: "waiting", state: "waiting" }),
  ];
  const doomed = await on(closed);
  await on(closed);
  await runOn(store, gone, { subject: 1, ...old });

  await writeAttachment(store.db, doomed, { name: "pack", bytes: Buffer.from("a") });
  await storeDelivery(store.db, { id: "old", event: "issues", receivedAt: new Date(0) });
  await storeDelivery(store.db, { id: "new", event: "issues" });
  await cleanDatabase(services);

  const left = await store.db.select().from(runs).orderBy(runs.ordinal);
  expect(left.map(({ id }) => id)).toEqual(kept);
  expect(await store.transaction((tx) => readAttachment(tx, doomed, "pack"))).toBeUndefined();
  expect(await readDelivery(store.db, "old")).toBeUndefined();
  expect(await readDelivery(store.db, "new")).toBeDefined();

  hub.requests.length = 0;
  await cleanDatabase(services);
  expect(hub.requests).toEqual([]);
});

test("of the runs' folders, only those of ended runs are removed", async () => {
  const store = await testOnBoth.embedded();
  const dataDir = tempDir();
  const [live, ended] = [await newRun(store), await newRun(store, { state: "finished" })];

  for (const name of [live.id, ended.id, "~terminal"]) {
    mkdirSync(join(dataDir, "runs", name), { recursive: true });
  }
  await cleanDisk({ store, dataDir, settings: { diskBudgetGb: 1, retentionDays: 1 } });

  expect(readdirSync(join(dataDir, "runs"))).toEqual([live.id, "~terminal"]);
});

test("a run is stopped when it outgrows its limit, and interrupted by a full disk", async () => {
  const dataDir = tempDir();
  mkdirSync(join(dataDir, "runs/a"), { recursive: true });
  writeFileSync(join(dataDir, "runs/a/large"), Buffer.alloc(2 ** 21, 1));

  async function reasonWith(runDiskGb) {
    const watch = watchDisk({ dataDir, settings: { runDiskGb } }, "a", { lookMs: 5, measureMs: 0 });
    await once(watch.signal, "abort").finally(watch.end);
    return watch.signal.reason;
  }

  expect(await reasonWith(0.001)).toStrictEqual(
    new StopRequest("Stopped, because the run's files passed the disk limit of 0.001 GB."),
  );
  fillDisk();
  expect((await reasonWith(1)).name).toBe("DiskFull");
});

test("a run waits for room on a full disk, says so, and gives up in the end", async () => {
  const { hub, store, services } = await setUp();
  const repo = await hub.createRepository();
  const { number } = await repo.openIssue({ title: "Mend it" });
  const id = await runOn(store, repo, { subject: number, postponements: 299 });
  fillDisk();

  await work(services, id);
  expect(await getRun(store.db, id)).toMatchObject({ state: "queued", crashes: 0 });
  expect(await delayOf(store, id)).toEqual([300]);
  expect(said(repo, number)).toEqual([expect.stringContaining("**Paused.** The worker's disk")]);

  await work(services, id);
  expect(await getRun(store.db, id)).toMatchObject({ state: "finished", result: "failed" });
  expect(said(repo, number)).toEqual([
    expect.stringContaining("could not go on. The worker's disk is full."),
  ]);
});

test("learning from a close waits for the run that is still at work there", async () => {
  const { hub, store, services } = await setUp();
  const id = await runOn(store, await hub.createRepository(), { subject: 7, state: "running" });
  const { repository } = (await getRun(store.db, id)).request;
  const asked = hub.requests.length;

  const closed = { number: 7, merged: false };
  await learn(services, { repository, closed, signal: new AbortController().signal });

  const { rows } = await store.db.execute(sql`
    select data -> 'closed' as closed from pgboss.job where name = 'learn' and start_after > created_on`);
  expect(rows).toEqual([{ closed }]);
  expect(hub.requests).toHaveLength(asked);
});

test("a long rate limit frees the worker until it resets", async () => {
  const { hub, store, services } = await setUp();
  const id = await runOn(store, await hub.createRepository(), { subject: 1 });
  hub.fail({ status: 429, headers: { "retry-after": "3000" } });

  await work(services, id);
  expect(await delayOf(store, id)).toEqual([3000]);
});

test("a run that keeps killing its worker is failed, even if it cannot be read", async () => {
  const { hub, store, services } = await setUp();
  const repo = await hub.createRepository();
  const { number } = await repo.openIssue({ title: "Mend it" });
  const deadly = { subject: number, state: "running", crashes: 4 };

  for (const columns of [deadly, { ...deadly, request: {} }]) {
    const id = await runOn(store, repo, columns);
    await work(services, id);
    expect(await getRun(store.db, id)).toMatchObject({ state: "finished", result: "failed" });
  }
  expect(said(repo, number)[0]).toContain("The worker died 5 times");
});

postgresTest("a lost connection is an outage, and a bad query is not", async () => {
  const store = await openTestStore({ databaseUrl: await createPostgresDatabase() });
  const failureOf = (query) => store.transaction((tx) => tx.execute(query)).catch((it) => it);

  const lost = await failureOf(sql`select pg_terminate_backend(pg_backend_pid())`);
  expect(isDatabaseOutage(lost)).toBe(true);
  expect(isDatabaseOutage(await failureOf(sql`select 1 / 0`))).toBe(false);
});
