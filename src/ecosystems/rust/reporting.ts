import type { Reporting } from "../shared/reporting.js";

export const reporting: Reporting = {
  hooks: { folder: "rust", wrapped: ["cargo"] },
  oneAtATime: { runner: "cargo", variable: "RUST_TEST_THREADS=1" },
  written: [],
};
