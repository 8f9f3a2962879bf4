// The repository mapper, for tests and benchmarks that run the source rather than the build.
import { createMapper as createBuiltMapper } from "../../src/repomap/mapper.js";

export const worker = new URL("./parser-thread.mjs", import.meta.url);

export const createMapper = (options = {}) => createBuiltMapper({ ...options, worker });
