import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runEventSchema } from "../../src/domain/events.js";
import { runForge, spawnForge, until } from "../support/forge-process.js";
import { commitFiles, createRepository, git, writeFiles } from "../support/git.js";
import { sandboxKind, sandboxTest } from "../support/machine.js";
import {
  CHECK,
  commit,
  done,
  FIXED,
  fix,
  NEW_TEST,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../support/project.js";
import { call, startScriptedModel } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";

const KEY = "the-key-of-the-maintainer";
const HIDDEN_TEST = `// Only the future knows this.
for (const [a, b, sum] of require("../spec/sums.json")) {
  require("assert").equal(require("../src/add.js").add(a, b), sum);
}
`;
const REAL_FIX = {
  "src/add.js": FIXED,
  "test/add.test.js": HIDDEN_TEST,
  "spec/sums.json": "[[2, 2, 4], [2, 3, 5]]",
};

/** Right for the one case that the model tests. */
const wrongFix = [
  planFix,
  together(
    write("src/add.js", "exports.add = (a, b) => (b === 0 ? a : a * b);\n"),
    write("test/add.test.js", NEW_TEST),
  ),
  commit(),
  done,
];
const giveUp = { text: "I found nothing to change." };

async function setUp(script, files = project()) {
  const home = tempDir();
  const repository = join(home, "project");
  createRepository(repository, files);
  const real = commitFiles(repository, REAL_FIX, "Make add() add\n\nIt subtracts.");

  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());

  const env = {
    FORGE_DATA_DIR: join(home, "data"),
    FORGE_SANDBOX: sandboxKind,
    FORGE_MODEL: "scripted",
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: KEY,
  };
  const read = (path) => readFileSync(join(home, path), "utf8");
  const forge = (args, more = {}) =>
    runForge(["eval", ...args], { cwd: home, env: { ...env, ...more } });
  const evaluate = (args = [], more = {}) =>
    forge(["--repo", repository, "--out", "a.json", ...args], more);

  return { home, repository, real, model, env, read, forge, evaluate };
}

function addSecondFix(repository) {
  const files = {
    "src/two.js": "exports.two = 2;\n",
    "test/two.test.js": 'require("assert").equal(require("../src/two.js").two, 2);\n',
  };
  return commitFiles(repository, files, "Export two");
}

test("a right fix is solved, with its trace and diff kept and the repository untouched", async () => {
  const { home, repository, real, model, read, evaluate } = await setUp(fix);
  writeFiles(repository, { "src/add.js": "// Half done\n" });
  const state = () =>
    [["status", "--porcelain"], ["for-each-ref"], ["count-objects"]].map((args) =>
      git(repository, ...args),
    );
  const before = state();

  const { code, stdout, stderr } = await evaluate(["--json"]);

  expect(code, stderr).toBe(0);
  const results = JSON.parse(stdout);
  expect(results).toEqual(JSON.parse(read("a.json")));
  expect(results.totals).toMatchObject({ tasks: 1, solved: 1, proven: 1, falselyProven: 0 });
  expect(results.tasks).toMatchObject([
    { commit: real, failingBefore: ["add.test.js"], failingAfter: [], spent: { steps: 4 } },
  ]);
  expect(model.requests[0].messages[0].text).toMatch(/Make add\(\) add.*It subtracts\./s);
  expect(model.requests[0].tools).toContain("inspect_repo_map");

  const { trace, diff, report } = results.tasks[0].files;
  const events = read(trace).trimEnd().split("\n");
  expect(runEventSchema.parse(JSON.parse(events.at(-1))).type).toBe("work_finished");
  expect(read(diff)).toContain(`+${FIXED}`);
  expect(read(report)).toMatch(/solved \(proven\).*1 of 1 criterion proven/s);

  expect(state()).toEqual(before);
  expect(readdirSync(join(home, "data"))).toEqual([]);
});

sandboxTest("the agent's set-up starts from what the judge's fetched", async () => {
  const setup = "if [ -f ~/kept ]; then echo Found; else touch ~/kept; echo Fetched; fi";
  const files = project({ "package.json": "{}" }, `setup: [${JSON.stringify(setup)}]`);
  const { read, evaluate } = await setUp([giveUp], files);

  const { code, stdout, stderr } = await evaluate(["--json"]);

  expect(code, stderr).toBe(0);
  expect(read(JSON.parse(stdout).tasks[0].files.trace)).toContain('"output":"Found');
});

test("a wrong fix that Forge calls proven is counted, and compared with a right one", async () => {
  const { real, forge, evaluate } = await setUp([...wrongFix, ...fix]);

  const wrong = await evaluate();
  expect(wrong.code, wrong.stderr).toBe(0);
  expect(wrong.stdout).toMatch(new RegExp(`${real.slice(0, 7)} +no +proven .* Make add`));
  expect(wrong.stdout).toContain("Solved: 0 of 1 task.");
  expect(wrong.stdout).toContain(`"proven" for 1 task. The commit's tests disagree on 1.`);

  await evaluate(["--out", "b.json"], { FORGE_MODEL: "better" });
  const compared = await forge(["compare", "a.json", "b.json"]);

  expect(compared.code, compared.stderr).toBe(0);
  expect(compared.stdout).toContain("FORGE_MODEL: scripted in A, better in B");
  expect(compared.stdout).toMatch(/not solved \(proven\) +solved \(proven\) +gained/);
  expect(compared.stdout).toMatch(/"Proven", but not solved +1 of 1 +0 of 1/);

  const { totals } = JSON.parse((await forge(["compare", "a.json", "b.json", "--json"])).stdout);
  expect([totals.a.solved, totals.b.solved]).toEqual([0, 1]);
});

test("a change to the test runner does not get past the judge", async () => {
  const cheat = [plan(["check.js"]), write("check.js", "// All is well.\n"), commit(), done];
  const silent = 'for (const it of require("fs").readdirSync("test")) require("./test/" + it);\n';
  const { read, evaluate } = await setUp(
    ({ turn }) => cheat[turn] ?? done,
    project({ "check.js": silent }),
  );

  const { tasks } = JSON.parse((await evaluate(["--json"])).stdout);

  expect(read(tasks[0].files.diff)).toContain("+// All is well.");
  expect(tasks).toMatchObject([{ solved: false, failingAfter: [CHECK] }]);
});

sandboxTest("the model finds nothing of the future, in git, on disk or in a cache", async () => {
  // Set-up leaves a copy of the tests in HOME, which is what the dependency cache keeps.
  const config = "setup: ['mkdir -p ~/seen && cp -n test/* ~/seen/']";
  const { repository, real, model, evaluate } = await setUp(
    [],
    project({ "package.json": "{}" }, config),
  );
  const later = addSecondFix(repository);
  git(repository, "tag", "-a", "-m", "A release", "v2");
  git(repository, "gc", "--quiet");

  const looks = [
    "git log --all --format=%s; git tag",
    `git cat-file -p ${real}`,
    `git cat-file -p ${git(repository, "rev-parse", `${real}:test/add.test.js`)}`,
    `ls ${repository}`,
    "git cat-file --batch-all-objects --batch | grep -ac 'the future knows'; git remote -v",
    "ls ~/seen",
  ];
  model.push(giveUp, together(...looks.map(shell)), giveUp);

  const { code, stdout, stderr } = await evaluate(["--json"]);

  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).tasks).toMatchObject([
    { commit: later, solved: false, verdict: "no change" },
    { commit: real, solved: false, verdict: "no change" },
  ]);

  const { messages } = model.requests.at(-1);
  const [log, byId, blob, folder, objects, home] = messages.slice(-6).map((it) => it.text);
  expect(log).toContain("Initial commit");
  expect(log).not.toMatch(/Make add|Export two|v2/);
  expect(byId).toContain("fatal:");
  expect(blob).toContain("fatal:");
  expect(folder).toContain("No such file");
  expect(objects).toMatch(/^0$/m);
  expect(objects).not.toContain(repository);
  expect(home).toContain("zero.test.js");
  expect(JSON.stringify(messages)).not.toMatch(/add\.test\.js|Only the future/);
});

test("a set-up that installs a release of the project itself is reported", async () => {
  const files = {
    ".gitignore": "node_modules\n",
    "package.json": '{ "name": "sums", "devDependencies": { "linter": "1" } }',
  };
  const config = "setup: mkdir -p node_modules/linter/node_modules/sums";
  const { evaluate } = await setUp([giveUp], project(files, config));

  expect((await evaluate()).stdout).toMatch(/may hold the fix: node_modules\/linter\/.*\/sums\n/);
});

test("mining asks no model, says why it passes commits over, and its file can be edited", async () => {
  const { home, repository, real, model, read, forge, evaluate } = await setUp(fix);
  const change = (source, testFile, message) =>
    commitFiles(repository, { "src/more.js": source, "test/more.test.js": testFile }, message);
  commitFiles(repository, { "README.md": "Adds.\n" }, "Write docs");
  change("// One\n", "// Passes\n", "Tidy up");
  change("// Two\n", "throw new Error('Not yet');\n", "Begin something");

  const args = ["--repo", repository, "--mine", "tasks.json"];
  const mined = await forge(args, { FORGE_MODEL: undefined, OPENAI_API_KEY: undefined });

  expect(mined.code, mined.stderr).toBe(0);
  expect(mined.stderr).toMatch(
    /Begin something\n +passed over: no test that fails without it passes/,
  );
  expect(mined.stderr).toMatch(/Tidy up\n +passed over: its tests pass without it/);
  expect(mined.stderr).toContain("Looked at 4 commits");
  expect(model.requests).toEqual([]);

  const file = JSON.parse(read("tasks.json"));
  expect(file.tasks).toMatchObject([{ commit: real, text: "Make add() add\n\nIt subtracts." }]);

  file.tasks[0].text = "Sums come out wrong";
  const saved = `\uFEFF${JSON.stringify(file, null, 2).replaceAll("\n", "\r\n")}`;
  writeFiles(home, { "tasks.json": saved });
  expect(await forge(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });

  const { code, stdout } = await evaluate(["--tasks", "tasks.json"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("Solved: 1 of 1")]);
  expect(model.requests[0].messages[0].text).toContain("Sums come out wrong");
  expect(model.requests[0].messages[0].text).not.toMatch(/It subtracts|add\.test\.js/);

  writeFiles(home, { "tasks.json": saved.replace("Sums", "Totals") });
  const reworded = await evaluate(["--tasks", "tasks.json"]);
  expect(reworded.stderr).toContain(`the text of ${real.slice(0, 7)} has changed`);
});

test("--config serves commits that have none, nobody is waited for, and later lessons stay out", async () => {
  const { ".github/forge.yml": _, ...files } = project();
  const question = call("request_human_review", { stage: "question", summary: "Which sign?" });
  const review = call("request_human_review", { stage: "diff", summary: "Is this right?" });
  const script = [question, ...fix.slice(0, 2), review, ...fix.slice(2)];
  const { home, model, evaluate } = await setUp(script, files);
  writeFiles(home, {
    "forge.yml": `checks: ${CHECK}\napproval: plan\n`,
    "lessons.md": [
      "- Keep add() on one line.\n  - Date: 2001-01-01",
      "- Write add() with a plus.\n  - Date: 2999-01-01",
      "- Never let add() subtract.",
    ].join("\n"),
  });

  const without = await evaluate();
  expect([without.code, without.stderr]).toEqual([1, expect.stringContaining("with --config")]);

  const args = ["--json", "--config", "forge.yml", "--memory", "lessons.md"];
  const { code, stdout, stderr } = await evaluate(args, { FORGE_SANDBOX: "none" });

  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).tasks).toMatchObject([{ solved: true, lessons: 1 }]);
  expect(stderr).toMatch(/can also read the repository's later commits.*No task gets 2 lessons/s);
  expect(model.requests[1].last).toContain("Nobody is here");

  const sent = JSON.stringify(model.requests.at(-1).body);
  expect(sent).toContain("Keep add() on one line.");
  expect(sent).not.toMatch(/with a plus|Never let/);
});

test("Ctrl-C loses only the task in hand, and a resume needs the same model", async () => {
  const { home, repository, real, model, env, read, evaluate } = await setUp([
    giveUp,
    shell("sleep 600"),
    ...fix,
  ]);
  const later = addSecondFix(repository);

  const child = spawnForge(["eval", "--repo", repository, "--out", "a.json"], { cwd: home, env });
  onTestFinished(() => child.kill());
  const [errors, closed] = [text(child.stderr), once(child, "close")];

  const trace = `a.traces/${real.slice(0, 12)}.jsonl`;
  const started = /"tool_started".*"run_command"/;
  await until("the command", () => existsSync(join(home, trace)) && started.test(read(trace)));
  child.kill("SIGINT");

  expect((await closed)[0]).toBe(1);
  expect(await errors).toMatch(/Stopping.*The same command goes on from here/s);
  expect(readdirSync(env.FORGE_DATA_DIR)).toEqual([]);
  const saved = read("a.json");
  expect(JSON.parse(saved)).toMatchObject({ tasks: [{ commit: later }], notJudged: [] });

  const refused = await evaluate([], { FORGE_MODEL: "another" });
  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain("FORGE_MODEL was scripted, and is now another");
  expect(read("a.json")).toBe(saved);

  const resumed = await evaluate();
  expect([resumed.code, resumed.stdout]).toEqual([0, expect.stringContaining("Solved: 1 of 2")]);
  expect(model.requests).toHaveLength(2 + fix.length);
});

test("a broken set-up and a model outage are not unsolved tasks, and are tried again", async () => {
  const outage = { status: 401, body: { error: { message: `${KEY} is not a key` } } };
  const { home, read, evaluate } = await setUp([planFix, outage, ...fix]);
  writeFiles(home, { "broken.yml": `checks: ${CHECK}\nsetup: echo No registry; false\n` });

  const broken = await evaluate(["--config", "broken.yml"]);
  expect(broken.code).toBe(1);
  expect(broken.stdout).toMatch(/Not judged.*Set-up failed.*No registry.*No task was judged/s);
  expect(JSON.parse(read("a.json")).notJudged[0].output).toBe("No registry");

  const down = await evaluate(["--json"]);
  expect(down.code).toBe(1);
  expect(JSON.parse(down.stdout)).toMatchObject({
    tasks: [],
    notJudged: [{ reason: expect.stringMatching(/key.*Cost: .* 1 step/is) }],
  });
  expect(down.stdout + down.stderr + read("a.json")).not.toContain(KEY);

  const again = await evaluate(["--json"]);
  expect(again.code).toBe(0);
  expect(JSON.parse(again.stdout)).toMatchObject({ tasks: [{ solved: true }], notJudged: [] });
});

test("bad input gets one clear line and exit code 2, and no file is lost", async () => {
  const { home, repository, real, model, read, forge, evaluate } = await setUp([]);
  const tasks = (...list) => JSON.stringify({ tasks: list });
  writeFiles(home, {
    "notes.txt": "Not JSON",
    "unknown.json": tasks({ commit: "abcdef1234" }),
    "option.json": tasks({ commit: "--all" }),
    "typo.json": tasks({ commit: real, txt: "Mend it" }),
    "twice.json": tasks({ commit: real }, { commit: real.slice(0, 8) }),
    "root.json": tasks({ commit: git(repository, "rev-parse", "HEAD^") }),
    "bad.yml": "cheks: [true]",
  });

  const cases = [
    [["--tasks", "absent.json"], "Cannot read absent.json: there is no such file"],
    [["--tasks", "notes.txt"], "notes.txt is not a task file: it is not JSON"],
    [["--tasks", "unknown.json"], "abcdef1234 is not a commit of"],
    [["--tasks", "option.json"], "tasks[0].commit: Give the commit's id"],
    [["--tasks", "typo.json"], '"txt"'],
    [["--tasks", "twice.json"], "is listed twice"],
    [["--tasks", "root.json"], "has no parent"],
    [["--config", "bad.yml"], 'bad.yml, line 1: cheks: Unknown key. Did you mean "checks"?'],
    [["--limit", "0"], "Give a whole number above 0"],
    [["--out", "notes.txt"], "is not a result file"],
    [["--out", "notes.txt/a.json"], "Cannot write"],
    [["--repo", home], "is not a git repository"],
  ];
  for (const [args, words] of cases) {
    const result = await evaluate(args);
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(/^.+\n$/) });
    expect(result.stderr).toContain(words);
  }

  const compared = await forge(["compare", "typo.json", "typo.json"]);
  expect([compared.code, compared.stderr]).toEqual([2, expect.stringContaining("not a result")]);
  expect(read("notes.txt")).toBe("Not JSON");
  expect(model.requests).toEqual([]);
});
