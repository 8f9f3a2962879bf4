import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { fromDrizzle, PgBoss, type QueueOptions, type SendOptions } from "pg-boss";
import type { Logger } from "pino";
import type { Backend, Db } from "../database/db.js";
import { repeat } from "../database/repeat.js";
import { storableText } from "../schema/columns.js";
import { deleteFailedJobs, fairPriority, LAST_PRIORITY, releaseAllJobs } from "./job-table.js";
import type { Job, JobHandler, QueueName, RunJob } from "./jobs.js";
import { Workers } from "./workers.js";

export interface Queues {
  /** The job exists if, and as soon as, the transaction commits. */
  enqueue(tx: Db, job: Job): Promise<void>;
  /** A handler that throws is tried again after a growing delay. Its key waits meanwhile. */
  work<Q extends QueueName>(
    queue: Q,
    options: { concurrency: number },
    handler: JobHandler<Q>,
  ): Promise<void>;
  /**
   * Takes no more jobs, aborts the handlers' signals, waits up to 8 s for them, and leaves their
   * jobs to be taken again at once. `enqueue` still works.
   */
  stop(): Promise<void>;
}

const QUEUE_NAMES: QueueName[] = ["dispatch", "runs", "learn"];
const DAY_SECONDS = 24 * 60 * 60;
const SWEEP_MS = 2_000;

const JOB_OPTIONS: QueueOptions = {
  // So that a job which meets a bug frees its key, after about 80 minutes. An outage spares its tries.
  retryLimit: 45,
  retryDelay: 1,
  retryBackoff: true,
  retryDelayMax: 120,
  // Heartbeats find dead workers and budgets end runs, so neither clock should ever run out.
  expireInSeconds: 14 * DAY_SECONDS,
  retentionSeconds: 365 * DAY_SECONDS,
  deleteAfterSeconds: 600,
};

/** For workers that can die while the database lives on. */
const SHARED_PACE = { heartbeatSeconds: 10, superviseSeconds: 2 };

/** No worker dies alone here, and one large write can hold up every heartbeat for many seconds. */
const EXCLUSIVE_PACE = { heartbeatSeconds: 120, superviseSeconds: 30 };

export async function startQueues(
  backend: Backend,
  log: Logger,
): Promise<Queues & { close(): Promise<void> }> {
  const { db, exclusive } = backend;
  const { heartbeatSeconds, superviseSeconds } = exclusive ? EXCLUSIVE_PACE : SHARED_PACE;

  const boss = await startBoss(backend, superviseSeconds, log);
  const stopSweeping = repeat(
    { name: "Sweeping the queues", everyMs: SWEEP_MS, run: () => sweep(db, log) },
    log,
  );
  const started: { stop(): Promise<void> }[] = [];

  async function stop(): Promise<void> {
    await Promise.all(started.map((workers) => workers.stop()));
  }

  return {
    async enqueue(tx, job) {
      const key = storableText(job.key);

      await boss.send(
        job.queue,
        { ...job, key },
        {
          ...JOB_OPTIONS,
          ...(job.queue === "runs" && (await runOptions(tx, job))),
          startAfter: job.delaySeconds,
          heartbeatSeconds,
          id: ascendingJobId(),
          singletonKey: key,
          db: fromDrizzle(tx, sql),
        },
      );
    },

    async work(queue, { concurrency }, handler) {
      const workers = new Workers({ boss, db, log }, queue, handler);
      started.push(workers);

      for (let count = 0; count < concurrency; count++) await workers.add();
    },

    stop,

    async close() {
      await stop();
      await stopSweeping();
      await boss.stop();
    },
  };
}

async function runOptions(tx: Db, { installationId, goesLast }: RunJob): Promise<SendOptions> {
  return {
    group: { id: installationId },
    priority: goesLast ? LAST_PRIORITY : await fairPriority(tx, installationId),
    // A dropped job would leave its run live for ever. The run counts its own crashes, and ends.
    retryLimit: 2 ** 30,
  };
}

async function startBoss(backend: Backend, superviseSeconds: number, log: Logger): Promise<PgBoss> {
  const boss = new PgBoss({
    ...backend.queueConnection,
    useListenNotify: true,
    schedule: false,
    registerInstance: false,
    superviseIntervalSeconds: superviseSeconds,
    monitorIntervalSeconds: superviseSeconds,
    maintenanceIntervalSeconds: 600,
  });

  boss.on("error", (error) => log.warn(`The queue met an error: ${error.message}`));
  boss.on("warning", (warning) => log.warn(`The queue warns: ${warning.message}`));

  try {
    await boss.start();
    // This also caches the queues. Looking one up inside a transaction would deadlock PGlite.
    for (const name of QUEUE_NAMES) {
      await boss.createQueue(name, { policy: "key_strict_fifo", notify: true });
    }

    if (backend.exclusive) await releaseAllJobs(backend.db);
    return boss;
  } catch (error) {
    await boss.stop({ graceful: false });
    throw error;
  }
}

async function sweep(db: Db, log: Logger): Promise<void> {
  for (const job of await deleteFailedJobs(db)) {
    log.error({ job }, "A job failed on its last try and was dropped");
  }
}

/** Jobs sent in one transaction share a time stamp, and pg-boss then orders them by their UUID. */
function ascendingJobId(): string {
  const clock = process.hrtime.bigint().toString(16).padStart(16, "0");
  return clock + randomBytes(8).toString("hex");
}
