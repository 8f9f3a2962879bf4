import { expect, test } from "vitest";
import { localTask } from "../../src/app/intake/issue.js";
import { checkRunReport } from "../../src/app/report/check-run.js";
import { proofOf } from "../../src/domain/evidence.js";
import { weakeningsIn } from "../../src/engine/session/weakenings.js";
import { measure } from "../../src/project/command.js";
import { readTestOutput } from "../support/ledgers.js";
import { runLocal } from "../support/local-run.js";
import {
  CHECK,
  commit,
  done,
  FIXED,
  NEW_TEST,
  plan,
  project,
  together,
  write,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";

const ONE = "exports.one = 1;\n";
const asserting = (value) =>
  `const assert = require("assert");\nassert.equal(require("../src/one.js").one, ${value});\n`;
const sources = { "src/one.js": ONE, "test/one.test.js": asserting(1) };

test("a later round is set up, judged and proven from before Forge's first commit", async () => {
  const feedback = [{ id: "F1", source: "command", author: "x", summary: "Mend", text: "Mend" }];
  const criteria = [
    { id: "C1", text: "add() adds", origin: "person", check: CHECK },
    { id: "C2", text: "Mend", feedback: "F1", origin: "person", check: CHECK },
  ];
  const answer = call("respond_to_feedback", { id: "F1", outcome: "addressed", reply: "Done." });
  const run = await runLocal({
    files: project({ ...sources, "install.sh": "echo trusted" }, "setup: [sh install.sh]"),
    earlierRound: {
      "install.sh": "echo written by the agent",
      "src/add.js": FIXED,
      "src/one.js": "exports.one = 2;\n",
      "test/add.test.js": NEW_TEST,
    },
    task: { ...localTask("Revise"), kind: "revise", criteria, feedback },
    script: [
      together(plan(["README.md", "src/one.js"]), write("README.md", "Sums\n"), commit(), answer),
      done,
      together(write("src/one.js", ONE), commit("Restore one")),
      done,
    ],
  });
  const { evidence } = run.outcome.work;

  expect(run.eventsOf("setup_finished")[0].commands).toMatchObject([{ output: "trusted" }]);
  expect(run.requests[2].last).toMatch(/Newly failing: one.test.js.*earlier commits/s);
  expect(proofOf(evidence, "C1")).toMatchObject({ verdict: "proven", tests: ["add.test.js"] });
  expect(proofOf(evidence, "C2")).toMatchObject({ verdict: "proven", tests: ["one.test.js"] });

  // Over all rounds no test is missing, so an earlier round's alarm is put right.
  const weakenings = [{ kind: "deleted", message: "A test was deleted.", expected: false }];
  const earlier = { ...run.outcome, work: { ...run.outcome.work, weakenings } };
  expect(evidence.overAllRounds).toEqual([]);
  expect(checkRunReport(run.outcome, [earlier]).conclusion).toBe("success");
});

test("a pinned check that still fails goes back to the model, though it failed before", async () => {
  const criteria = [{ id: "C1", text: "CI passes", origin: "person", check: CHECK, pinned: true }];
  const run = await runLocal({
    files: project({ "test/add.test.js": NEW_TEST }),
    task: { ...localTask("Repair CI"), kind: "ci", criteria },
    script: [together(plan(["README.md"]), write("README.md", "Sums\n"), commit()), done],
    crashBefore: ({ type }) => type === "gate_refused",
  });

  expect(run.eventsOf("verification_finished")[0].evidence.verdict).toBe("failing");
});

test("only a person's words make a weakening expected", async () => {
  const asking = "Delete test/one.test.js";
  const history = {
    changes: async () => [{ path: "test/one.test.js", status: "deleted" }],
    readFiles: async (tree, [path]) =>
      new Map(
        tree === "start" ? [[path, Buffer.from(`test("is one", () => { ${asserting(1)} });`)]] : [],
      ),
  };

  async function isExpected(origin) {
    const context = ["Journal of earlier runs", "The pull request's diff"].map((label) => ({
      label,
      text: asking,
    }));
    const task = { kind: "revise", goal: asking, context, criteria: [{ text: asking, origin }] };
    const state = { start: { tree: "start" }, task, messages: [], commits: [] };
    const guarded = { recorder: { state }, workspace: { history }, redact: (text) => text };

    return (await weakeningsIn(guarded, "head"))[0].expected;
  }

  expect(await isExpected("person")).toBe(true);
  expect(await isExpected("agent")).toBe(false);
});

test("a file that node-tap kills is a time-out, and other files' plans explain nothing", () => {
  const file = (name, ms) =>
    `# Subtest: ${name}\n    1..0 # no tests found\nnot ok 1 - ${name} # time=${ms}ms\n` +
    "  ---\n  timeout: 30000\n  signal: SIGTERM\n  ...\n";
  const { diagnostics } = readTestOutput(file("test/a.js", 30798.2) + file("test/b.js", 12));

  expect(diagnostics).toMatchObject([
    { kind: "timeout", excerpt: "test/a.js timed out after 30000 ms" },
    { excerpt: expect.stringContaining("signal: SIGTERM") },
  ]);
});

test("paths in a runner's output are read from the checkout's folder", async () => {
  const output = "TAP version 13\n# Subtest: /w/api/test/a.js\nnot ok 1 - /w/api/test/a.js";
  const checkout = { root: "/w", run: async () => ({ exitCode: 1, output, refusedHosts: [] }) };
  const context = { redact: (text) => text, signal: new AbortController().signal };

  expect((await measure(context, checkout, "test")).failingTests).toEqual(["api/test/a.js"]);
});
