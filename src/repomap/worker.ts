// A parser thread. It is sent one batch at a time, and an error ends it.
import { parentPort } from "node:worker_threads";
import type { Batch, Results } from "./pool.js";
import { createReader } from "./reader.js";

const read = createReader();

parentPort?.on("message", async (batch: Batch) => {
  const results: Results = [];
  for (const { format, bytes } of batch) results.push(bytes && (await read(format, bytes)));

  parentPort?.postMessage(results);
});
