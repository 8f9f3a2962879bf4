import type { JobWithMetadata, PgBoss } from "pg-boss";
import type { Logger } from "pino";
import { type Db, driverError } from "../database/db.js";
import { grantAnotherTry, releaseJob } from "./job-table.js";
import type { JobHandler, JobOf, QueueName } from "./jobs.js";

const STOP_GRACE_MS = 8_000;

const WORK_OPTIONS = {
  includeMetadata: true,
  // A new job wakes a worker by NOTIFY. Polling finds delayed and retried ones.
  pollingIntervalSeconds: 1,
  notifyPollingIntervalSeconds: 1,
  heartbeatRefreshSeconds: 3,
} as const;

interface Running {
  abort(): void;
  /** Stops waiting for a handler that ignores its signal. */
  abandon(): void;
}

/** This process's workers on one queue. */
export class Workers<Q extends QueueName> {
  private readonly workerIds: string[] = [];
  private readonly running = new Set<Running>();
  private stopping = false;

  constructor(
    private readonly parts: { boss: PgBoss; db: Db; log: Logger },
    private readonly queue: Q,
    private readonly handler: JobHandler<Q>,
  ) {}

  /** Adds a worker, which runs one job at a time. */
  async add(): Promise<void> {
    const { boss } = this.parts;

    const id: string = await boss.work(
      this.queue,
      WORK_OPTIONS,
      async (jobs: JobWithMetadata<JobOf<Q>>[]) => {
        // Otherwise the worker sleeps out its polling interval before it takes the next job.
        boss.notifyWorker(id);
        for (const job of jobs) await this.process(job);
      },
    );

    this.workerIds.push(id);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    const ended = this.workerIds.map((id) =>
      this.parts.boss.offWork(this.queue, { id, wait: true }),
    );

    for (const job of this.running) job.abort();
    const grace = setTimeout(() => {
      for (const job of this.running) job.abandon();
    }, STOP_GRACE_MS);

    await Promise.all(ended).finally(() => clearTimeout(grace));
  }

  private async process(job: JobWithMetadata<JobOf<Q>>): Promise<void> {
    const { db, log } = this.parts;

    try {
      if (!this.stopping) await this.runHandler(job);
    } catch (error) {
      if (!this.stopping) {
        log.error(
          { err: driverError(error), job: job.data, try: job.retryCount + 1 },
          "A job failed",
        );
        // pg-boss keeps the error as jsonb, and could not fail the job if its text held a NUL.
        throw new Error("The handler threw; see the log.");
      }
    }

    // pg-boss goes on to complete the job, which does nothing once it is no longer active.
    if (this.stopping) await releaseJob(db, job);
  }

  private async runHandler(job: JobWithMetadata<JobOf<Q>>): Promise<void> {
    const controller = new AbortController();
    const running: Running = { abort: () => controller.abort(), abandon: () => {} };
    const abandoned = new Promise<void>((resolve) => {
      running.abandon = resolve;
    });

    this.running.add(running);
    job.signal.addEventListener("abort", running.abort);

    try {
      const spareTry = (): Promise<void> => grantAnotherTry(this.parts.db, job);
      const handled = this.handler({ ...job.data, signal: controller.signal, spareTry });
      await Promise.race([handled, abandoned]);
    } finally {
      job.signal.removeEventListener("abort", running.abort);
      this.running.delete(running);
    }
  }
}
