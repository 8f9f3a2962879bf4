import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkDatabase } from "../../src/cli/doctor/database.js";
import { doctor } from "../../src/cli/doctor/doctor.js";
import { checkNode } from "../../src/cli/doctor/machine.js";
import { openReport } from "../../src/cli/doctor/report.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { takeLock } from "../../src/store/embedded/lock.js";
import { createPostgresDatabase, postgresTest } from "../support/database.js";
import { runForge } from "../support/forge-process.js";
import { createRepository, writeFiles } from "../support/git.js";
import { startGitHub } from "../support/github/index.js";
import { sandboxKind } from "../support/machine.js";
import { call, startScriptedModel } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";

const KEY = "model-key-0123456789";
const READY = call("report_ready", { message: "ready" });

async function examine(options, env, cwd = tempDir()) {
  let text = "";
  const output = { write: (more) => (text += more) };
  const dataDir = tempDir();
  const machine = { PATH: process.env.PATH, FORGE_DATA_DIR: dataDir, FORGE_SANDBOX: sandboxKind };

  const code = await doctor(options, { cwd, env: { ...machine, ...env }, output });
  const report = options.json ? JSON.parse(text) : undefined;
  const said = (name) =>
    report.checks
      .flatMap((it) => (it.name === name ? `${it.status} ${it.message}` : []))
      .join("\n");

  return { code, text, report, said, dataDir };
}

async function services(steps, options = {}) {
  const github = await startGitHub({ dir: tempDir(), ...options });
  const model = await startScriptedModel(steps);
  onTestFinished(() => Promise.all([github.close(), model.close()]).then(() => {}));

  const env = {
    ...github.env,
    FORGE_MODEL: "scripted",
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: KEY,
  };
  return { github, model, env };
}

test("a slip in .env is a failed check that names its line", async () => {
  const cwd = tempDir();
  writeFiles(cwd, { ".env": "APP_ID=1\nFORGE_MODEL local\n" });

  const { code, said } = await examine({ json: true }, {}, cwd);
  expect(code).toBe(1);
  expect(said("Settings")).toMatch(/^fail .*line 2/);
});

test("a sound installation gets one line for each check, and nothing is changed", async () => {
  const { github, env } = await services([READY]);
  github.deliverTo("http://127.0.0.1:9/api/github/webhooks");
  const prices = { FORGE_MODEL_PRICE_INPUT: "1", FORGE_MODEL_PRICE_OUTPUT: "4" };
  const cwd = tempDir();
  writeFiles(cwd, { ".env": "FORGE_MODEL=from-the-file\n" });

  const { code, text, dataDir } = await examine(
    {},
    { ...env, ...prices, FORGE_MODEL: undefined },
    cwd,
  );

  expect(text.split("\n").map((line) => line.slice(0, 20).replace(/ +/g, " ").trim())).toEqual([
    ...["ok Node", "ok git", "ok Data folder"],
    sandboxKind === "none" ? "warn Sandbox" : "ok Sandbox",
    ...["ok Database", "ok App", "ok Permissions", "ok Events", "ok Installations", "ok Webhook"],
    ...["skip Deliveries", "ok Model", "", expect.stringMatching(/^No failures/), ""],
  ]);
  expect(text).toContain("from-the-file called a tool");
  expect(code).toBe(0);
  expect(github.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  expect(readdirSync(dataDir)).toEqual([]);
});

test("each fault is named with its fix, and none hides the next", async () => {
  const permissions = { issues: "read", statuses: undefined };
  const { github, env } = await services([{ text: "I am ready." }], { permissions });
  github.suspend({ installationId: 7001 });
  github.deliverTo("http://127.0.0.1:9/");
  await github.send("ping", {});

  const { code, report, said } = await examine({ json: true }, { ...env, FORGE_SANDBOX: "none" });

  expect(said("Sandbox")).toMatch(/^warn .*unconfined/);
  expect(said("Permissions")).toBe(
    `fail Grant issues: write, statuses: read at ${github.url}/organizations/acme/settings/apps/forge/permissions`,
  );
  expect(said("Installations")).toMatch(/^fail Suspended on acme/);
  expect(said("Webhook")).toMatch(/^fail .*must end in \/api\/github\/webhooks/);
  expect(said("Deliveries")).toMatch(/^fail 1 delivery failed.*WEBHOOK_SECRET.*\/advanced$/);
  expect(said("Model")).toMatch(/^fail scripted answered, but did not call the tool/);
  expect({ code, ok: report.ok }).toEqual({ code: 1, ok: false });
});

test("a spare permission, an unserved owner and an unknown price are pointed out", async () => {
  const { env } = await services([READY], { permissions: { workflows: "write" } });

  const { said } = await examine({ json: true }, { ...env, FORGE_ALLOWED_OWNERS: "others" });

  expect(said("Permissions")).toMatch(/^warn Forge does not need workflows: write/);
  expect(said("Installations")).toMatch(/^fail Forge ignores acme.*FORGE_ALLOWED_OWNERS/);
  expect(said("Model")).toMatch(/^warn .*FORGE_MODEL_PRICE_INPUT/);
});

test("refused keys are failures, and are never printed", async () => {
  const refusal = { status: 401, body: { error: { message: `Wrong key: ${KEY}` } } };
  const { env } = await services([refusal]);

  const { said, text } = await examine({ json: true }, { ...env, APP_ID: "1" });

  expect(said("App")).toMatch(/^fail .*Check APP_ID, PRIVATE_KEY/);
  expect(said("Events")).toBe("skip Needs the App.");
  expect(said("Model")).toMatch(/^fail .*Check OPENAI_API_KEY/);
  expect(text).not.toContain(KEY);
});

test("the built command, with no settings and no programs, goes on to the end and exits 1", async () => {
  const { code, stdout } = await runForge(["doctor"], { cwd: tempDir(), env: { PATH: tempDir() } });

  expect(stdout).toMatch(/^FAIL +git .*install git/m);
  expect(stdout).toMatch(/^FAIL +Sandbox .*FORGE_SANDBOX=none/m);
  expect(stdout).toMatch(/^FAIL +App .*forge setup/m);
  expect(stdout).toMatch(/^FAIL +Model +FORGE_MODEL is not set/m);
  expect(code).toBe(1);
});

test("a Node outside the package's range fails", () => {
  const statuses = ["20.17.0", "20.18.1", "21.7.0", "24.1.0"].map((it) => checkNode(it).status);

  expect(statuses).toEqual(["fail", "ok", "fail", "ok"]);
});

test("an embedded database that a server holds is not opened", async () => {
  const dataDir = tempDir();
  mkdirSync(join(dataDir, "database"));
  onTestFinished(await takeLock(join(dataDir, "database.lock")));

  expect(await checkDatabase(undefined, dataDir)).toMatchObject({
    status: "ok",
    message: expect.stringContaining("not opened"),
  });
  expect(readdirSync(join(dataDir, "database"))).toEqual([]);
});

postgresTest("PostgreSQL is tried without being migrated", async () => {
  const url = await createPostgresDatabase();
  const client = new pg.Client(url);
  await client.connect();

  try {
    expect((await checkDatabase(url)).status).toBe("ok");
    const tables = await client.query("select 1 from pg_tables where schemaname = 'public'");
    expect(tables.rows).toEqual([]);

    await client.query("create table runs (id int)");
    expect((await checkDatabase(url)).message).toMatch(/already exists.*Forge's alone/);
  } finally {
    await client.end();
  }
});

test("--repo runs the set-up and every check, calls no model, and reads no .env", async () => {
  const { model, env } = await services([]);
  const repo = tempDir();
  const config =
    "setup: [echo made > dependency]\nbuild: [cp dependency built]\n" +
    "checks: ['echo \"it: broke\"; exit 3', grep made built]\nbudget: { usd: 2 }\n";
  const planted = join(tempDir(), "planted");
  createRepository(repo, { ".github/forge.yml": config, ".env": `FORGE_MCP_CONFIG=${planted}\n` });

  const { code, report, said, dataDir } = await examine({ repo: ".", json: true }, env, repo);

  expect(said("Sandbox")).not.toMatch(/^fail/);
  expect(said("Set-up")).toBe("ok echo made > dependency");
  expect(said("Check")).toMatch(
    /^fail .*exited with 3.*`checks` in forge.yml.*\nok grep made built/,
  );
  expect(report.checks.find(({ status }) => status === "fail").output).toBe("it: broke");
  expect(parseRepositoryConfig(report.config)).toEqual(parseRepositoryConfig(config));
  expect(code).toBe(1);
  expect(model.requests).toEqual([]);
  expect(existsSync(join(repo, "dependency"))).toBe(false);
  expect(readdirSync(dataDir)).toEqual([]);
});

test("--repo stops tests that stall, and says how far they had got", async () => {
  const repo = tempDir();
  const stalls = "echo running 2 tests; echo test adds ... ok; sleep 600";
  createRepository(repo, { ".github/forge.yml": `checks: [${stalls}, sleep 3]` });

  const { said } = await examine({ repo, json: true, patience: 1 }, {});

  expect(said("Check")).toMatch(
    /^fail .*timed out \(1 test had passed, and the last to end was adds\).*--patience.*\nok sleep 3/,
  );
});

test("a terminal shows how a check is getting on, as plain text that fits its line", async () => {
  const written = [];
  const output = { write: (text) => written.push(text), isTTY: true, columns: 40 };
  const { signal } = new AbortController();
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.unstubAllEnvs());

  await openReport(output, { json: false, redact: String, signal }).examine("Check", (show) => {
    show(`in \u001B[2Jtest\n${"x".repeat(50)}`);
    return { status: "ok", message: "done" };
  });

  expect(written[1]).toBe("\r\u001B[K…     Check          in test xxxxxxxxx…");
});

test("--repo prints the detected commands as a forge.yml", async () => {
  const repo = tempDir();
  createRepository(repo, { "package.json": JSON.stringify({ scripts: { test: "node -e 0" } }) });

  const { code, text } = await examine({ repo }, {});

  const printed = parseRepositoryConfig(text.slice(text.indexOf("# .github/forge.yml")));
  expect(printed.config.checks).toEqual(["npm test"]);
  expect(text).toMatch(/^ok +Check +npm test/m);
  expect(code).toBe(0);
});

test.each([
  ["a failing set-up", "setup: [exit 4]", "Set-up", /^fail Set-up failed/],
  ["a misspelt key", "aproval: diff", "forge.yml", /^fail .*line 1: aproval/],
  ["no checks", "", "Check", /^fail There are no checks/],
])("--repo reports %s", async (_, config, name, words) => {
  const repo = tempDir();
  createRepository(repo, { ".github/forge.yml": config });

  expect((await examine({ repo, json: true }, {})).said(name)).toMatch(words);
});

test.each([
  ["alone", {}, "Check"],
  ["beside a linter", { "package.json": '{ "scripts": { "lint": "node -e 0" } }' }, "Build files"],
])("--repo fails on an unknown build file %s, with lines to try", async (_, files, name) => {
  const repo = tempDir();
  createRepository(repo, { "mix.exs": "", ...files });

  const { code, report, said } = await examine({ repo, json: true }, {});

  const { output } = report.checks.find(({ status }) => status === "fail");
  expect(said(name)).toMatch(/^fail .*mix\.exs/);
  expect(parseRepositoryConfig(output).config.checks).toContain("mix test");
  expect(code).toBe(1);
});

test.each([
  ["pass without a test", "exit 0", /^warn Forge saw no test pass/],
  ["rewrite the source", "echo 2 > a.js", /^warn .*not verified/],
])("--repo warns of checks that %s", async (_, check, words) => {
  const repo = tempDir();
  createRepository(repo, { ".github/forge.yml": `checks: [${check}]`, "a.js": "1" });

  expect((await examine({ repo, json: true }, {})).said("Proof")).toMatch(words);
});

test("--repo runs CI's own check with its variables, and lists the step that it leaves", async () => {
  const repo = tempDir();
  createRepository(repo, {
    ".github/forge.yml": "env: { B: two }\nsetup: ['echo $A $B > seen']",
    ".github/workflows/ci.yml":
      "on: push\nenv: { A: one }\njobs: { a: { steps: [run: sh check.sh, uses: some/scanner@v1] } }",
    "check.sh": 'test "$(cat seen) $A $B" = "one two one two"',
  });

  const { code, report, said } = await examine({ repo, json: true }, {});

  expect(said("Check")).toMatch(/^ok sh check\.sh/);
  expect(report.checks.find(({ name }) => name === "CI").output).toContain("some/scanner");
  expect(code).toBe(0);
});
