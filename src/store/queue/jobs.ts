import type { Repository } from "../../domain/repository.js";

export interface DispatchJob {
  queue: "dispatch";
  key: string;
  deliveryId: string;
  /** Until it is due, the job does not hold up later ones with its key. */
  delaySeconds?: number;
}

export interface RunJob {
  queue: "runs";
  key: string;
  runId: string;
  installationId: string;
  /** It gets a worker only when no other job wants one. */
  goesLast?: boolean;
  delaySeconds?: number;
}

/** Brings a repository's memory up to date: after a run, after a close, or after an outage. */
export interface LearnJob {
  queue: "learn";
  key: string;
  repository: Repository;
  runId?: string;
  closed?: { number: number; merged: boolean };
  delaySeconds?: number;
}

/** In each queue, jobs with the same key run one at a time, in order. */
export type Job = DispatchJob | RunJob | LearnJob;

export type QueueName = Job["queue"];

export type JobOf<Q extends QueueName> = Extract<Job, { queue: Q }>;

export type ActiveJob<Q extends QueueName> = JobOf<Q> & {
  /**
   * Aborts when this process is stopping or has lost the job to another. The job is then taken
   * again, whether the handler returns or throws.
   */
  signal: AbortSignal;
  /** For a try that an outage spoilt: when the handler throws, it does not count towards the limit. */
  spareTry(): Promise<void>;
};

/** A job is delivered at least once, so a handler must be safe to repeat. */
export type JobHandler<Q extends QueueName> = (job: ActiveJob<Q>) => Promise<void>;
