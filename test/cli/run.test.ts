import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runEventSchema } from "../../src/domain/events.js";
import { runForge, spawnForge, until } from "../support/forge-process.js";
import { createRepository, git, writeFiles } from "../support/git.js";
import { sandboxKind, sandboxTest } from "../support/machine.js";
import {
  commit,
  done,
  editFix,
  FIXED,
  fix,
  planFix,
  project,
  shell,
  together,
} from "../support/project.js";
import { call, startScriptedModel } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";

const KEY = "the-key-of-the-terminal-user";
const question = call("request_human_review", { stage: "question", summary: "Which sign?" });

async function setUp(script, files = project()) {
  const home = tempDir();
  const repository = join(home, "project");
  createRepository(repository, files);

  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());

  const env = {
    HOME: home,
    FORGE_DATA_DIR: join(home, "data"),
    FORGE_SANDBOX: sandboxKind,
    FORGE_MODEL: "scripted",
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: KEY,
  };
  return { home, repository, model, options: { cwd: repository, env } };
}

test("a verified change is left on a branch, and the working tree and its .env alone", async () => {
  const { home, repository, model, options } = await setUp(fix);
  writeFiles(home, { "issue.md": "# Mend add\n\n## Acceptance criteria\n- Two and two is four\n" });
  writeFiles(repository, { "src/add.js": "// Half done\n", "staged.txt": "x" });
  writeFiles(repository, { ".env": "FORGE_MODEL_API=responses\n" });
  git(repository, "add", "staged.txt");
  const status = git(repository, "status", "--porcelain", "--branch");

  const args = ["run", "--json", "--trace", "../trace.jsonl", "--issue-file", "../issue.md"];
  const { code, stdout, stderr } = await runForge(args, options);

  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    verified: true,
    branch: "forge/mend-add",
    criteria: [{ text: "Two and two is four" }],
  });
  expect(stderr).toMatch(/does not see uncommitted.*apply_patch src\/add.js.*Verifying/s);
  expect(git(repository, "show", "forge/mend-add:src/add.js")).toBe(FIXED.trimEnd());

  expect(git(repository, "status", "--porcelain", "--branch")).toBe(status);
  expect(readFileSync(join(repository, "src/add.js"), "utf8")).toBe("// Half done\n");
  expect(model.requests[0].api).toBe("chat");
  expect(model.requests[0].messages[0].text).toContain("1: exports.add = (a, b)");
  expect(readdirSync(options.env.FORGE_DATA_DIR)).toEqual([]);

  const trace = readFileSync(join(home, "trace.jsonl"), "utf8");
  const events = trace
    .trimEnd()
    .split("\n")
    .map((line) => runEventSchema.parse(JSON.parse(line)));
  expect([events[0].type, events.at(-1).type]).toEqual(["run_started", "work_finished"]);
  expect(trace).not.toContain(KEY);
});

test("a change that empties a test is not verified, whatever reason the model gives", async () => {
  const empty = shell("echo 'require(\"assert\");' > test/zero.test.js");
  const { options } = await setUp([together(planFix, editFix, empty, commit()), done, done]);

  const { code, stdout } = await runForge(["run", "--json", "Mend add"], options);

  expect(JSON.parse(stdout)).toMatchObject({ verified: false, ending: { kind: "changed" } });
  expect(code).toBe(1);
});

test("prompts are answered on stdin without a new set-up, and its end stops the run", async () => {
  const blocked = shell("echo '<<<<<<< mine' > src/sub.js");
  const script = [question, planFix, together(editFix, blocked, question)];
  const files = project({}, "approval: plan\nsetup: [echo Ready]");
  const { repository, model, options } = await setUp(script, files);

  const input = "\nA plus\nyes\n";
  const { code, stdout, stderr } = await runForge(["run", "Mend", "add"], { ...options, input });

  expect(code, stderr).toBe(1);
  expect(stderr).toMatch(/Which sign\?.*Your answer:.*Plan: Make add\(\) add.*Approve\?/s);
  expect(stderr.match(/Setting up/g)).toHaveLength(1);
  expect(model.requests[1].last).toContain("A plus");
  expect(readFileSync(stdout.match(/on that branch: (.+)/)[1], "utf8")).toContain("+<<<<<<< mine");
  expect(stdout).toMatch(/nobody answered.*Not verified.*Branch: forge\/mend-add/s);
  expect(git(repository, "show", "forge/mend-add:src/add.js")).toBe(FIXED.trimEnd());
});

sandboxTest("a second run gets what the first one's set-up left in its home", async () => {
  const setup = "if [ -f ~/kept ]; then echo Found; else touch ~/kept; echo Fetched; fi";
  const files = project({ "package.json": "{}" }, `setup: [${JSON.stringify(setup)}]`);
  const { home, options } = await setUp([{ text: "Nothing." }, { text: "Nothing." }], files);

  const outputs = [];
  for (const trace of ["first.jsonl", "second.jsonl"].map((name) => join(home, name))) {
    await runForge(["run", "--trace", trace, "Mend add"], options);
    outputs.push(/"output":"(\w+)/.exec(readFileSync(trace, "utf8"))?.[1]);
  }
  expect(outputs).toEqual(["Fetched", "Found"]);
});

test("Ctrl-C during a command saves the work", async () => {
  const { home, repository, options } = await setUp([
    together(planFix, editFix, shell("sleep 600")),
  ]);
  const trace = join(home, "trace.jsonl");

  const child = spawnForge(["run", "--trace", trace, "Mend add"], options);
  onTestFinished(() => child.kill());
  const [report, closed] = [text(child.stdout), once(child, "close")];

  const started = /"tool_started".*"run_command"/;
  await until("the command", () => existsSync(trace) && started.test(readFileSync(trace, "utf8")));
  child.kill("SIGINT");

  expect((await closed)[0]).toBe(1);
  expect(await report).toContain("Stopped from the terminal.");
  expect(git(repository, "show", "forge/mend-add:src/add.js")).toBe(FIXED.trimEnd());
  expect(readdirSync(options.env.FORGE_DATA_DIR)).toEqual([]);
});

test("a model that is only in ./.env is missed, and the message says why", async () => {
  const { repository, options } = await setUp([]);
  writeFiles(repository, { ".env": "FORGE_MODEL=local\n" });
  const env = { ...options.env, FORGE_MODEL: undefined };

  const { code, stderr } = await runForge(["run", "Mend add"], { ...options, env });
  expect(code).toBe(2);
  expect(stderr).toMatch(/FORGE_MODEL is not set.*does not read \.env/);
});

test.each([
  ["an unknown option", ["run", "--frobnicate"], {}, "unknown option '--frobnicate'"],
  ["no model", ["run", "Mend add"], { FORGE_MODEL: undefined }, "FORGE_MODEL"],
  ["no git", ["run", "Mend add"], { PATH: "/nowhere" }, "git is not on the PATH"],
  ["the App without its settings", ["start"], {}, "APP_ID"],
])("%s gives one clear line and exit code 2", async (_, args, env, words) => {
  const { options } = await setUp([]);
  const result = await runForge(args, { ...options, env: { ...options.env, ...env } });

  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(/^.+\n$/) });
  expect(result.stderr).toContain(words);
});
