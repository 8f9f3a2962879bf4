import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/build.ts"],
    setupFiles: ["test/support/loopback-guard.mjs"],
    // Generous, because they only catch hangs: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The tests mostly wait for other processes, so one more worker than two cores have still pays.
    maxWorkers: 3,
  },
});
