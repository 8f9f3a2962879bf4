import { expect, test } from "vitest";
import { checkRunReport } from "../../src/app/report/check-run.js";
import { terminalReport } from "../../src/app/report/terminal.js";
import { isVerified } from "../../src/domain/evidence.js";
import { runLocal } from "../support/local-run.js";
import {
  CHECK,
  commit,
  done,
  editFix,
  FIXED,
  fix,
  plan,
  project,
  together,
  write,
} from "../support/project.js";

const nodeTest = (name, body, head = "") =>
  `const assert = require("assert");\n${head}\nrequire("node:test")("${name}", () => { ${body} });\n`;
const criteriaOf = (checks) => checks.map((check, index) => ({ text: `Case ${index}`, check }));
const proofsOf = (run) => run.outcome.work.evidence.proofs;
const proofFor = (run, id) => proofsOf(run).find(({ criteria }) => criteria.includes(id));

test("each check gets the verdict that it earns, and the unproven go back once", async () => {
  const add = 'require("../src/add.js").add';
  const checks = [
    "node --test spec/adds.test.js",
    "node --test spec/twice.test.js",
    "node --test spec/zero.test.js",
    "echo TAP version 13; grep -q 'a + b' src/add.js && echo ok 1 - adds || { echo not ok 1 - adds; false; }",
    "node --test spec/package.test.js",
  ];
  const work = together(
    plan(["src/add.js", "src/twice.js"], criteriaOf(checks)),
    write("src/add.js", FIXED),
    write("src/twice.js", "module.exports = (n) => 2 * n;\n"),
    write("spec/adds.test.js", nodeTest("adds", `assert.equal(${add}(2, 2), 4)`)),
    write("package.json", '{ "name": "sums", "exports": "./src/add.js" }'),
    write("spec/package.test.js", nodeTest("asserts nothing", 'require("sums")')),
    write("spec/zero.test.js", nodeTest("zero", `assert.equal(${add}(2, 0), 2)`)),
    write(
      "spec/twice.test.js",
      nodeTest("doubles", "assert.equal(twice(2), 4)", 'const twice = require("../src/twice.js");'),
    ),
    commit(),
  );
  const run = await runLocal({ script: [work, done, { ...done, proving: true }] });

  expect(proofsOf(run)).toMatchObject([
    { criteria: ["C2"], verdict: "proven", tests: ["adds"], before: { status: "failed" } },
    { criteria: ["C3"], verdict: "new_code" },
    { criteria: ["C4"], verdict: "passes_either_way" },
    { criteria: ["C5"], verdict: "inconclusive", before: { failingTests: ["adds"] } },
    { criteria: ["C6"], verdict: "passes_either_way" },
  ]);
  expect(run.results("plan_edits")[0].text).toContain("for C5 will run, but cannot be proof");
  expect(run.eventsOf("gate_refused")).toMatchObject([{ reason: "unproven" }]);
  expect(run.requests[2].last).toMatch(/C1 has no check.\n- C4 passes .*\n- C5 is inconclusive/);
  expect(run.outcome.ending.kind).toBe("changed");
  expect(terminalReport(run.outcome, undefined)).toMatch(
    /1 of 5 criteria proven.*C2 Case 0: proven \(adds\)\n.*: 1 failed before, 1 passed after/s,
  );
});

test("a test that is red only once proves nothing", async () => {
  const firstTime = `const fs = require("fs");
if (require("../src/add.js").add(2, 2) === 0 && !fs.existsSync("seen")) {
  fs.writeFileSync("seen", "");
  throw new Error("Once");
}\n`;
  const work = together(
    plan(undefined, [{ id: "C1", check: CHECK }]),
    write("src/add.js", FIXED),
    write("test/add.test.js", firstTime),
    commit(),
  );
  const run = await runLocal({ files: project({}, "budget: { steps: 2 }"), script: [work, done] });

  expect(proofsOf(run)).toMatchObject([{ verdict: "inconclusive", reason: "its results vary" }]);
  expect(run.outcome.ending.kind, "with no step left to ask for proof").toBe("changed");
});

test("a change to documentation alone is not asked for proof", async () => {
  const work = together(plan(["README.md"]), write("README.md", "Sums\n"), commit());
  const run = await runLocal({ script: [work, done] });

  expect(run.eventsOf("gate_refused")).toEqual([]);
  expect(isVerified(run.outcome.work.evidence)).toBe(true);
});

test("proof that runs out of time says what it skipped", async () => {
  const files = project({}, "proof: { minutes: 0.000001, hunks: true }");
  const run = await runLocal({ files, script: fix });

  expect(proofFor(run, "C1").verdict).toBe("not_checked");
  expect(run.outcome.work.evidence.skipped).toEqual([
    "The proof of C1: the time for proof ran out.",
    "Undoing 1 hunk: the time for proof ran out.",
  ]);
});

test("the hunks that no test notices are listed", async () => {
  const source = (add, sub) =>
    `exports.add = (a, b) => ${add};\n\nexports.sub = (a, b) => ${sub};\n`;
  const run = await runLocal({
    files: project({ "src/add.js": source("a - b", "b - a") }, "proof: { hunks: true }"),
    script: [
      together(fix[0], editFix, write("src/add.js", source("a + b", "a - b")), commit()),
      done,
    ],
  });

  expect(run.outcome.work.evidence.hunks).toEqual({
    tried: 2,
    unnoticed: [{ path: "src/add.js", line: 3, lines: 1 }],
  });
  expect(checkRunReport(run.outcome)).toMatchObject({
    conclusion: "success",
    title: "Verified. 1 of 1 criterion proven.",
    summary: expect.stringContaining("No test notices when this is undone: src/add.js:3"),
  });
});
