import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

/** Each of these starts Forge, a browser, compilers, or many databases or runs; some sit out timers. */
const SLOW = [
  "test/e2e/*.test.ts",
  "test/demo/*.test.ts",
  "test/eval/judge.test.ts",
  "test/agent/{cost,long-run}.test.ts",
  "test/engine/{resume,capabilities/commits,roles/subagents,session/approval}.test.ts",
  "test/engine/phases/{gate,independent}.test.ts",
  "test/memory/run.test.ts",
  "test/proof/{rules,disguises,packages,moves}.test.ts",
  "test/ecosystems/{dependencies,pip,projects,proofs,reinstall,uv}.test.ts",
  "test/project/{broken-tools,ledger/runners,services/servers}.test.ts",
  "test/sandbox/private-registries.test.ts",
  "test/cli/{doctor,run,verify,setup}.test.ts",
  "test/server/dashboard/{browser,pages,routes}.test.ts",
  "test/app/publish/signed-push.test.ts",
  "test/store/{backup/backup,queue/queues,queries/tables}.test.ts",
  "test/store/embedded/open.test.ts",
];

/** What a test file does to its whole process: mocks, stubs, fake clocks, hooks in a shared module. */
const ALTERS_PROCESS =
  /\bvi\b|"nock"|process\.(chdir|on|once)\(|process\.env\S* = |useLauncher|support\/browser/;

/** These get a process each. The other quick files share theirs, and so load the source only once. */
const ISOLATED = readdirSync(new URL("test", import.meta.url), {
  recursive: true,
  encoding: "utf8",
})
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => `test/${path}`)
  .filter((path) => ALTERS_PROCESS.test(readFileSync(new URL(path, import.meta.url), "utf8")));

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
      {
        test: {
          ...shared,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [...SLOW, ...ISOLATED],
          isolate: false,
        },
      },
      { test: { ...shared, name: "quick-isolated", include: ISOLATED, exclude: SLOW } },
      { test: { ...shared, name: "slow", include: SLOW } },
    ],
  },
});
