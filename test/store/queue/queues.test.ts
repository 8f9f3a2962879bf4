import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { createPostgresDatabase, postgresTest } from "../../support/database.js";
import { tempDir } from "../../support/temp.js";
import { bothDatabases, eventually, openTestStore, startStoreProcess } from "../stores.js";

const testOnBoth = bothDatabases();

function dispatch(store, key, ...deliveryIds) {
  return store.transaction(async (tx) => {
    for (const deliveryId of deliveryIds) {
      await store.queues.enqueue(tx, { queue: "dispatch", key, deliveryId });
    }
  });
}

/** Works on the dispatch queue, and returns the list of the delivery ids that were handed over. */
async function work(store, handler = async (_job) => {}, concurrency = 2) {
  const seen = [];

  await store.queues.work("dispatch", { concurrency }, async (job) => {
    seen.push(job.deliveryId);
    await handler(job);
  });

  return seen;
}

/** Stopping hands back even a job whose handler has just returned, so a test waits for this. */
function drained(store) {
  const open = sql`select 1 from pgboss.job where state <> 'completed'`;
  return eventually(async () => expect((await store.db.execute(open)).rows).toEqual([]));
}

testOnBoth(
  "jobs with one key run one at a time and in order, even from one transaction",
  async (store) => {
    const steps = [];
    const names = ["a", "b", "c", "d", "e", "f"];

    await work(store, async ({ deliveryId }) => {
      steps.push(`start ${deliveryId}`);
      await sleep(5);
      steps.push(`end ${deliveryId}`);
    });
    await dispatch(store, "1:odd \0 \ud83d key", ...names);

    await drained(store);
    expect(steps).toEqual(names.flatMap((name) => [`start ${name}`, `end ${name}`]));
  },
);

testOnBoth("a long run holds up neither another key nor the other queue", async (store) => {
  const started = [];
  const done = new AbortController();
  const run = (key) => ({ queue: "runs", key, runId: `run-${key}`, installationId: "7" });

  await store.queues.work("runs", { concurrency: 2 }, async (job) => {
    started.push(job);
    await once(done.signal, "abort");
  });
  const dispatched = await work(store);

  await store.transaction((tx) => store.queues.enqueue(tx, run("a")));
  await eventually(() => expect(started).toMatchObject([run("a")]));
  await store.transaction((tx) => store.queues.enqueue(tx, run("b")));
  await dispatch(store, "a", "delivery");

  await eventually(() => expect([started.length, dispatched.length]).toEqual([2, 1]));
  done.abort();
  await drained(store);
});

function queueRuns(store, ...names) {
  return store.transaction(async (tx) => {
    for (const runId of names) {
      await store.queues.enqueue(tx, {
        queue: "runs",
        key: runId,
        runId,
        installationId: runId[0],
      });
    }
  });
}

testOnBoth("installations take turns, however many runs one has queued", async (store) => {
  const order = [];
  await queueRuns(store, "a1", "a2", "a3", "a4", "a5", "a6");

  await store.queues.work("runs", { concurrency: 1 }, async ({ runId }) => {
    if (runId === "a2") await queueRuns(store, "b1", "b2");
    if (runId === "b1") await queueRuns(store, "c1");
    order.push(runId);
  });

  await drained(store);
  expect(order.join(" ")).toBe("a1 a2 a3 b1 a4 b2 c1 a5 a6");
});

postgresTest("a run's job outlives its worker even after many tries", async () => {
  const store = await openTestStore({ databaseUrl: await createPostgresDatabase() });
  await queueRuns(store, "a1");

  // What a killed worker leaves behind.
  await store.db.execute(sql`
    update pgboss.job set state = 'active', retry_count = 1000,
      started_on = now() - interval '1 hour', heartbeat_on = now() - interval '1 hour'`);

  await eventually(async () => {
    const { rows } = await store.db.execute(sql`select state from pgboss.job`);
    expect(rows).toEqual([{ state: "retry" }]);
  });
});

testOnBoth("a job from a transaction that was rolled back never runs", async (store) => {
  const failed = store.transaction(async (tx) => {
    await store.queues.enqueue(tx, { queue: "dispatch", key: "key", deliveryId: "undone" });
    throw new Error("undo");
  });
  await expect(failed).rejects.toThrow("undo");

  await dispatch(store, "key", "kept");
  const seen = await work(store);

  await drained(store);
  expect(seen).toEqual(["kept"]);
});

testOnBoth("a delayed job does not start before it is due", async (store) => {
  const job = { queue: "dispatch", key: "key", deliveryId: "late", delaySeconds: 1 };
  const due = Date.now() + 1000;
  let startedAt = 0;

  await work(store, async () => {
    startedAt = Date.now();
  });
  await store.transaction((tx) => store.queues.enqueue(tx, job));

  await drained(store);
  expect(startedAt).toBeGreaterThanOrEqual(due);
});

testOnBoth("a failing job is retried, and after its last try frees its key", async (store) => {
  await dispatch(store, "key", "doomed", "next");
  await store.db.execute(sql`update pgboss.job set retry_limit = 1`);

  const seen = await work(store, async (job) => {
    if (job.deliveryId !== "doomed") return;
    throw new Error("text that jsonb refuses: \0");
  });

  await drained(store);
  expect(seen).toEqual(["doomed", "doomed", "next"]);
});

testOnBoth(
  "stop aborts handlers and hands their jobs back, whether they return or throw",
  async (store) => {
    await dispatch(store, randomUUID(), "returns", "behind");
    await dispatch(store, randomUUID(), "throws");

    const before = await work(store, async ({ deliveryId, signal }) => {
      await once(signal, "abort");
      if (deliveryId === "throws") signal.throwIfAborted();
    });
    await eventually(() => expect(before).toHaveLength(2));
    await store.queues.stop();

    const due = await store.db.execute(
      sql`select 1 from pgboss.job where state = 'retry' and start_after <= now()`,
    );
    expect(due.rows).toHaveLength(2);

    const after = await work(store, undefined, 1);
    await drained(store);
    expect(after).toEqual(["returns", "behind", "throws"]);
  },
);

test("stop gives up on a handler that ignores its signal, and hands its job back", async () => {
  const store = await testOnBoth.embedded();
  await dispatch(store, "key", "deaf");

  const before = await work(store, () => new Promise(() => {}));
  await eventually(() => expect(before).toEqual(["deaf"]));
  await store.queues.stop();

  const after = await work(store);
  await drained(store);
  expect(after).toEqual(["deaf"]);
});

postgresTest("a worker that has lost its job to another is told by its signal", async () => {
  const store = await openTestStore({ databaseUrl: await createPostgresDatabase() });
  const signals = [];

  await dispatch(store, "key", "contested");
  await work(store, async ({ signal }) => {
    if (signals.push(signal) === 1) await once(signal, "abort");
  });
  await eventually(() => expect(signals).toHaveLength(1));

  // What a missed heartbeat does.
  await store.db.execute(sql`update pgboss.job set state = 'retry'`);

  await eventually(() => expect(signals.map((signal) => signal.aborted)).toEqual([true, false]));
});

postgresTest("another process takes over the job of a killed worker, in order", async () => {
  const databaseUrl = await createPostgresDatabase();
  const worker = startStoreProcess("work", tempDir(), databaseUrl);
  await eventually(() => expect(worker.output()).toContain("working"));

  const seen = await work(await openTestStore({ databaseUrl }));
  await worker.kill();

  await eventually(() => expect(seen).toEqual(["first", "second"]));
});
