// In this process, because each start of `forge` costs a second. run.test.ts shows how a
// `UserError` is printed.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runLocally } from "../../src/cli/run.js";
import { runForge } from "../support/forge-process.js";
import { createRepository, writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

const MODEL = { FORGE_MODEL: "scripted", OPENAI_BASE_URL: "http://127.0.0.1:9/v1" };

/** A PATH with git and nothing else. */
function onlyGit(dir) {
  const bin = join(dir, "bin");
  mkdirSync(bin);
  symlinkSync(execFileSync("sh", ["-c", "command -v git"]).toString().trim(), join(bin, "git"));
  return bin;
}

test.each([
  ["no task", { task: undefined }, /Say what to do/],
  ["an empty task", { task: " " }, /The task is empty/],
  ["a task and a file", { issueFile: "a.md" }, /not both/],
  ["a missing file", { task: undefined, issueFile: "a.md" }, /a.md: there is no such file/],
  ["a binary file", { task: undefined, issueFile: "binary" }, /not a text file/],
  ["a missing folder", { repo: "nowhere" }, /There is no folder/],
  ["a folder without git", { repo: "." }, /is not a git repository/],
  ["an unwritable trace", { trace: "nowhere/trace" }, /Cannot write the trace/],
  ["an unusable data folder", { data: "binary/data" }, /FORGE_DATA_DIR cannot be used/],
  ["an unknown sandbox", { sandbox: "docker" }, /FORGE_SANDBOX/],
  ["a bad forge.yml", {}, /forge.yml, line 1: aproval: Unknown key/],
])("forge run with %s says so in one line", async (_, given, words) => {
  const defaults = { task: "Mend add", repo: "project", data: "data", sandbox: "none" };
  const { task, repo, data, sandbox, issueFile, trace } = { ...defaults, ...given };

  const dir = tempDir();
  const at = (path) => path && join(dir, path);
  createRepository(at("project"), { ".github/forge.yml": "aproval: plan\n" });
  writeFiles(dir, { binary: "a\0b" });

  const env = { ...MODEL, FORGE_DATA_DIR: at(data), FORGE_SANDBOX: sandbox };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const warnings = vi.spyOn(console, "error").mockReturnValue();
  onTestFinished(() => {
    vi.unstubAllEnvs();
    warnings.mockRestore();
  });

  const options = { repo: at(repo), issueFile: at(issueFile), trace: at(trace) };
  const error = await runLocally(task, options).catch((thrown) => thrown);

  expect(error).toMatchObject({ name: "UserError", message: expect.stringMatching(words) });
  expect(error.message).not.toContain("\n");
});

test("forge start refuses to start without bubblewrap, and names the fix", async () => {
  const cwd = tempDir();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const env = {
    ...MODEL,
    PATH: onlyGit(cwd),
    APP_ID: "1",
    PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }),
    WEBHOOK_SECRET: "a-secret-for-loopback",
    GHE_HOST: "127.0.0.1:9",
    HOST: "127.0.0.1",
    PORT: "0",
  };

  const { code, stderr } = await runForge(["start"], { cwd, env });

  expect(code).toBe(2);
  expect(stderr).toMatch(/^forge: .*FORGE_SANDBOX=none.*\n$/);
});
