import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Facts, Format } from "./facts.js";

const IDLE_MS = 30_000;
const BATCH_LIMIT_MS = 120_000;

export type Batch = { format: Format; bytes: Uint8Array | undefined }[];
export type Results = (Facts | undefined)[];

/** Parser threads that start on demand, end when idle, and hold the process only while busy. */
export class ParserPool {
  readonly #idle: { worker: Worker; timer: NodeJS.Timeout }[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #startWorker: () => Worker;
  #free: number;

  constructor(threads: number, startWorker = startParserThread) {
    this.#startWorker = startWorker;
    this.#free = threads;
  }

  /** Rejects if the thread dies or hangs. The next batch gets a new one. */
  async read(batch: Batch): Promise<Results> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));

    try {
      return await this.#readOn(this.#take(), batch);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
    }
  }

  async #readOn(worker: Worker, batch: Batch): Promise<Results> {
    try {
      worker.postMessage(batch);
      const signal = AbortSignal.timeout(BATCH_LIMIT_MS);
      const [results] = await once(worker, "message", { signal });

      this.#rest(worker);
      return results;
    } catch (error) {
      void worker.terminate();
      throw error;
    }
  }

  #take(): Worker {
    const resting = this.#idle.pop();

    // An error is reported by the batch that it interrupts. A late one must not end the process.
    if (!resting) return this.#startWorker().on("error", () => {});

    clearTimeout(resting.timer);
    resting.worker.ref();
    return resting.worker;
  }

  /** WebAssembly memory never shrinks, so only ending the thread gives it back. */
  #rest(worker: Worker): void {
    // Every thread rests equally long, so the one that is due is the first.
    const timer = setTimeout(() => void this.#idle.shift()?.worker.terminate(), IDLE_MS).unref();

    worker.unref();
    this.#idle.push({ worker, timer });
  }
}

function startParserThread(): Worker {
  return new Worker(new URL("./worker.js", import.meta.url));
}
