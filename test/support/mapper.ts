// The repository mapper, for tests and benchmarks that run the source rather than the build.
import { Worker } from "node:worker_threads";
import { createMapper as createBuiltMapper } from "../../src/repomap/mapper.js";

/** A thread does not inherit the loader that lets its parent run TypeScript. */
export function startWorker() {
  const entry = JSON.stringify(new URL("../../src/repomap/worker.ts", import.meta.url));
  const code = `import("tsx/esm/api").then((tsx) => tsx.register()).then(() => import(${entry}))`;

  return new Worker(code, { eval: true });
}

export const createMapper = (options = {}) => createBuiltMapper({ ...options, startWorker });
