// A parser thread. It is sent one batch at a time, and an error ends it.
import type { Batch, Results } from "./pool.js";
import { createReader } from "./reader.js";

const read = createReader();

export default function readOrEnd(batch: Batch): Promise<Results> {
  // A parser that has failed may be corrupt. Left unhandled, the error takes the thread with it.
  return new Promise((resolve) => void readBatch(batch).then(resolve));
}

async function readBatch(batch: Batch): Promise<Results> {
  const results: Results = [];
  for (const { format, bytes } of batch) results.push(bytes && (await read(format, bytes)));

  return results;
}
