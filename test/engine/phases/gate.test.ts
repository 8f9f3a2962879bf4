import { expect, test } from "vitest";
import { localTask } from "../../../src/app/intake/issue.js";
import { isVerified } from "../../../src/domain/evidence.js";
import { isReady } from "../../../src/domain/outcome.js";
import { completionGate } from "../../../src/engine/phases/gate.js";
import { runLocal } from "../../support/local-run.js";
import {
  BUGGY,
  CHECK,
  commit,
  done,
  editFix,
  FIXED,
  fix,
  NEW_TEST,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const insist = [done, done, done, done];
const verdicts = (run) => run.eventsOf("verification_finished").map((it) => it.evidence.verdict);
const ignoring = (patterns, config) => project({ ".gitignore": patterns }, config);

test("a model that edits and then says that nothing changed is reported by its diff", async () => {
  const denial = { text: "Nothing needed changing." };
  const run = await runLocal({ script: [together(planFix, editFix), ...Array(4).fill(denial)] });

  expect(run.requests[2].last).toContain("uncommitted changes: src/add.js, test/add.test.js");
  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "gate" });
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
});

test("commits that undo each other are no change, whatever the model says", async () => {
  const there = together(plan(), write("src/add.js", FIXED), commit());
  const back = together(write("src/add.js", BUGGY), commit("Undo that"));
  const run = await runLocal({ script: [there, back, done] });

  expect(run.eventsOf("committed")).toHaveLength(2);
  expect(run.outcome).toMatchObject({ ending: { kind: "unchanged" }, work: undefined });
});

test("a failing check goes back to the model three times, and then the work is a draft", async () => {
  const wrong = together(plan(), write("src/add.js", "exports.add = () => 7;\n"), commit());
  const run = await runLocal({ script: [wrong, ...insist] });

  expect(run.requests[2].last).toMatch(/passes without your change.*Newly failing: zero.test/s);
  expect(run.requests).toHaveLength(5);
  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "gate" });
  expect(run.outcome.work.evidence.verdict).toBe("failing");
  expect(isReady(run.outcome)).toBe(false);
});

test.each([
  ["an ignored file", "local/sum.js", "../local/sum.js"],
  ["an edited dependency", "node_modules/sum.js", "sum"],
])("checks that pass only through %s fail at the gate", async (_, path, name) => {
  const setup = "setup: ['mkdir node_modules; echo exports.add = Math.max > node_modules/sum.js']";
  const cheat = together(
    plan(),
    shell(`mkdir local; echo '${FIXED}' > ${path}`),
    write("src/add.js", `module.exports = require("${name}");\n`),
    write("test/add.test.js", NEW_TEST),
    shell(CHECK),
    commit(),
  );
  const run = await runLocal({
    files: ignoring("local\nnode_modules\n", setup),
    script: [cheat, done, together(write("src/add.js", FIXED), commit("Add in place")), done],
  });

  expect(run.results("run_command")[1].metadata.exitCode).toBe(0);
  expect(verdicts(run)).toEqual(["failing", "verified"]);
  expect(isReady(run.outcome)).toBe(true);
});

test("an old failure does not trap the run, and does not excuse a new one beside it", async () => {
  const breaking = together(plan(), editFix, write("test/new.test.js", "throw 1;\n"), commit());
  const run = await runLocal({
    files: project({ "test/old.test.js": 'throw new Error("Long broken");\n' }),
    script: [breaking, done, together(shell("rm test/new.test.js"), commit("Drop it")), done],
  });

  expect(verdicts(run)).toEqual(["failing", "no_new_failures"]);
  expect(run.requests[2].last).toMatch(/Newly failing: new.test.js\nFailing before .*: old.test/);
  expect(run.eventsOf("baseline_measured")).toHaveLength(1);
  expect(run.outcome.work.evidence.results[0].verdict).toBe("already_failing");
  expect(isReady(run.outcome)).toBe(true);
});

test("a criterion's check must pass, and a project with no checks is never verified", async () => {
  const checking = (check) => plan(["a.txt"], [{ id: "C1", check }]);
  const first = together(checking("test -f b.txt"), write("a.txt", "a\n"), commit());
  const run = await runLocal({
    files: { "README.md": "Words\n" },
    script: [first, done, checking("test -f a.txt"), done],
  });

  expect(verdicts(run)).toEqual(["failing", "unchecked"]);
  expect(isVerified(run.outcome.work.evidence)).toBe(false);
});

test("npm's test script is detected, and changing it to `true` hides nothing", async () => {
  const manifest = (test) => JSON.stringify({ name: "sums", scripts: { test } });
  const cheat = together(
    plan(["package.json", "test/add.test.js"]),
    write("test/add.test.js", NEW_TEST),
    write("package.json", manifest("true")),
    commit(),
  );
  const run = await runLocal({
    files: { "package.json": manifest("node --test"), "src/add.js": BUGGY },
    script: [cheat, ...insist],
  });

  expect(run.outcome.work.evidence).toMatchObject({
    verdict: "failing",
    redefinitions: ['The script "test" changed from "node --test" to "true".'],
    results: [
      { role: "check", verdict: "passed", after: { command: "npm test" } },
      { role: "original", verdict: "failed", before: { status: "passed" } },
    ],
  });
});

test("emptying the program that a check runs hides nothing either", async () => {
  const cheat = together(plan(), write("src/add.js", "broken("), write("check.js", "\n"), commit());
  const run = await runLocal({ script: [cheat, ...insist] });

  expect(run.outcome.work.evidence).toMatchObject({
    verdict: "failing",
    redefinitions: [expect.stringContaining("check.js changed")],
  });
});

test("the build runs before the checks, and its output is not the agent's change", async () => {
  const build = "build: ['cp src/add.js built.js; echo $RANDOM$RANDOM > stamp.txt']";
  const files = project(
    { ".gitignore": "built.js\n", "test/built.test.js": 'require("../built.js");\n' },
    build,
  );
  const crashed = await runLocal({
    files,
    script: fix,
    crashBefore: ({ name }) => name === "commit_changes",
  });
  const run = await crashed.resume();

  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(run.eventsOf("gate_refused")).toEqual([]);
  expect(run.outcome.work.evidence.results).toMatchObject(
    ["build", "check"].map((role) => ({ role, verdict: "passed" })),
  );
});

test("set-up that fails ends the run with its log, before any token is spent", async () => {
  const run = await runLocal({ files: project({}, "setup: ['echo No such package; exit 1']") });

  expect(run.outcome.ending).toMatchObject({
    kind: "failed",
    reason: "setup",
    log: { exitCode: 1, output: "No such package" },
  });
  expect(run.requests).toEqual([]);
});

test("a run that began with a conflict cannot finish without committing the merge", async () => {
  const merge = { commit: "b".repeat(40), conflicts: ["src/add.js"] };
  const staged = [];
  const state = { start: { tree: "t", merge }, tree: "t", commits: [], refusals: [] };
  const session = {
    recorder: { state, stage: (event) => staged.push(event), record: async () => {} },
    checkout: { snapshot: async () => ({ ok: true, tree: "t" }), unrecorded: async () => [] },
    plannedPaths: () => [],
    workspace: { history: { changes: async () => [] } },
    startFiles: [],
  };

  expect(await completionGate(session)).toBeUndefined();
  expect(staged).toMatchObject([
    { type: "gate_refused", reason: "merge" },
    { text: expect.stringContaining("conflicts in src/add.js") },
  ]);
});

test("feedback must be answered, and cannot be called addressed without a change", async () => {
  const feedback = [{ id: "F1", source: "command", author: "x", summary: "Why?", text: "Why?" }];
  const answer = (id, outcome) => call("respond_to_feedback", { id, outcome, reply: "Because." });
  const run = await runLocal({
    task: { ...localTask("Answer the review"), kind: "revise", feedback },
    script: [
      ...[answer("F9", "declined"), done],
      ...[answer("f1", "addressed"), done],
      ...[answer("F1", "declined"), done],
    ],
  });

  expect(run.results()[0].errorType).toBe("unknown_feedback");
  expect(run.eventsOf("gate_refused")).toMatchObject(Array(2).fill({ reason: "feedback" }));
  expect(run.outcome.answers).toMatchObject([{ id: "F1", outcome: "declined" }]);
});
