import { defineConfig } from "vitest/config";

/** Each of these starts Forge, a browser, compilers or many databases; some sit out real timers. */
const SLOW = [
  "test/e2e/*.test.ts",
  "test/demo/*.test.ts",
  "test/eval/judge.test.ts",
  "test/engine/phases/independent.test.ts",
  "test/proof/{rules,disguises}.test.ts",
  "test/ecosystems/{dependencies,projects,proofs}.test.ts",
  "test/project/{broken-tools,ledger/runners,services/servers}.test.ts",
  "test/sandbox/private-registries.test.ts",
  "test/cli/{doctor,run,verify,setup}.test.ts",
  "test/server/dashboard/{browser,pages,routes}.test.ts",
  "test/app/publish/signed-push.test.ts",
  "test/store/{backup/backup,queue/queues,queries/tables}.test.ts",
  "test/store/embedded/open.test.ts",
];

const shared = {
  setupFiles: ["test/support/loopback-guard.mjs"],
  // Generous, because they only catch hangs: no test measures speed.
  testTimeout: 240_000,
  hookTimeout: 240_000,
};

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    // The tests mostly wait for other processes, so one more worker than two cores have still pays.
    maxWorkers: 3,
    projects: [
      { test: { ...shared, name: "quick", include: ["test/**/*.test.ts"], exclude: SLOW } },
      { test: { ...shared, name: "slow", include: SLOW } },
    ],
  },
});
