// A thread does not inherit the loader that lets its parent run TypeScript.
import { register } from "tsx/esm/api";

register();

export default (await import("../../src/repomap/worker.ts")).default;
