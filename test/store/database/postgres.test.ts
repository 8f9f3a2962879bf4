import { once } from "node:events";
import { createServer } from "node:net";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { UserError } from "../../../src/domain/errors.js";
import { MIGRATIONS } from "../../../src/store/migrations/migrate.js";
import { schemaVersions } from "../../../src/store/schema/tables.js";
import { createPostgresDatabase, onPostgresServer, postgresTest } from "../../support/database.js";
import { eventually, openTestStore } from "../stores.js";

async function refusalOf(databaseUrl) {
  const error = await openTestStore({ databaseUrl }).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(/^.*DATABASE_URL.*$/);
  expect(error.message).not.toContain("hunter2");
  return error.message;
}

/** The URL of a server on which `onConnection` does the talking. */
async function serve(onConnection) {
  const server = createServer(onConnection).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `postgres://forge:hunter2@127.0.0.1:${server.address().port}/forge`;
}

test("a malformed URL gives one line, without the password", async () => {
  await refusalOf("forge:hunter2@127.0.0.1/forge");
  await refusalOf("postgres://forge:hunter2@127.0.0.1:port/forge");
});

test("a server that hangs up gives one line, without the password", async () => {
  expect(await refusalOf(await serve((socket) => socket.destroy()))).toContain("Cannot connect");
});

postgresTest("a refused sign-in gives the server's reason, without the password", async () => {
  const url = new URL(await createPostgresDatabase());
  url.username = "nobody_at_all";
  url.password = "hunter2";

  expect(await refusalOf(url.href)).toContain("nobody_at_all");
});

postgresTest("a database that cannot be written gives one line", async () => {
  const url = await createPostgresDatabase();
  const name = new URL(url).pathname.slice(1);
  await onPostgresServer(`alter database ${name} set default_transaction_read_only = on`);

  expect(await refusalOf(url)).toContain("read-only");
});

postgresTest("processes that start together migrate an empty database once", async () => {
  const databaseUrl = await createPostgresDatabase();
  const [store] = await Promise.all([1, 2, 3].map(() => openTestStore({ databaseUrl })));

  expect(await store.db.select().from(schemaVersions)).toHaveLength(MIGRATIONS.length);
});

postgresTest("the store outlives an outage, even one in the middle of a transaction", async () => {
  const databaseUrl = await createPostgresDatabase();
  const name = new URL(databaseUrl).pathname.slice(1);
  const store = await openTestStore({ databaseUrl });
  const seen = [];

  await store.queues.work("dispatch", { concurrency: 1 }, async (job) => {
    seen.push(job.deliveryId);
  });

  const interrupted = store.transaction(async (tx) => {
    expect(await store.canAccept()).toBe(true);
    await onPostgresServer(`alter database ${name} allow_connections false`);
    await onPostgresServer(
      `select pg_terminate_backend(pid, 60000) from pg_stat_activity where datname = '${name}'`,
    );
    await tx.execute(sql`select 1`);
  });

  await expect(interrupted).rejects.toThrow(/connection/i);
  expect(await store.canAccept()).toBe(false);

  await onPostgresServer(`alter database ${name} allow_connections true`);
  expect(await store.canAccept()).toBe(true);

  const job = { queue: "dispatch", key: "key", deliveryId: "after" };
  await store.transaction((tx) => store.queues.enqueue(tx, job));
  await eventually(() => expect(seen).toEqual(["after"]));
});
