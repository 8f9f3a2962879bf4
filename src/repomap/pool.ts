import pLimit from "p-limit";
import { Tinypool } from "tinypool";
import type { Facts, Format } from "./facts.js";

/** WebAssembly memory never shrinks, so only ending a thread gives it back. */
const IDLE_MS = 30_000;
const BATCH_LIMIT_MS = 120_000;

export type Batch = { format: Format; bytes: Uint8Array | undefined }[];
export type Results = (Facts | undefined)[];

export interface PoolOptions {
  /** Hears why some files could not be read. */
  onError?(error: unknown): void;
  /** The module that a thread runs. By default, the built worker.ts beside this file. */
  worker?: URL;
}

/**
 * Parser threads that start on demand, end when idle, and hold the process only while busy.
 * A batch is rejected if its thread dies or hangs, and the next one gets a new thread.
 */
export function createParserPool(
  threads: number,
  { onError, worker = new URL("./worker.js", import.meta.url) }: PoolOptions = {},
): (batch: Batch) => Promise<Results> {
  const pool = new Tinypool({
    filename: worker.href,
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: IDLE_MS,
  });

  // A thread that could not start has no batch yet, and would leave one waiting for it.
  pool.on("error", (error) => {
    onError?.(error);
    pool.cancelPendingTasks();
  });

  // Batches wait here: the pool starts no thread for its own queue when one has died.
  const limit = pLimit(threads);
  return (batch) => limit(() => pool.run(batch, { signal: AbortSignal.timeout(BATCH_LIMIT_MS) }));
}
