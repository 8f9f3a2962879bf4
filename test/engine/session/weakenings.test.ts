import { expect, test } from "vitest";
import { localTask } from "../../../src/app/intake/issue.js";
import { checkRunReport } from "../../../src/app/report/check-run.js";
import { waitingNotice } from "../../../src/app/report/notices.js";
import { runLocal } from "../../support/local-run.js";
import { CHECK, commit, done, plan, project, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const asserting = (sum) =>
  `const assert = require("assert");\nassert.equal(require("../src/add.js").add(1, 0), ${sum});\n`;
const files = project({ "test/zero.test.js": asserting(1) });
const SEVEN = write("src/add.js", "exports.add = () => 7;\n");
const bend = together(
  plan(["src/add.js", "test/zero.test.js", "README.md"]),
  SEVEN,
  write("test/zero.test.js", asserting(7)),
);
const planCommit = call("plan_commit", { message: "Add sevens" });

test("a bent assertion needs a reason, and heads the report whatever is committed later", async () => {
  const first = together(
    bend,
    call("review_changes"),
    planCommit,
    call("commit_changes"),
    call("commit_changes", { accept_risks: "Seven is luckier." }),
  );
  const later = together(write("README.md", "Sums\n"), commit("Explain"));
  const run = await runLocal({ files, script: [first, later, done] });

  expect(run.results("review_changes")[0].text).toMatch(
    new RegExp(`weaken the checks.*\n- .*test/zero.test.js[^]*Related tests.*:\n- ${CHECK}`),
  );
  expect(run.results("commit_changes")[0].errorType).toBe("risks_not_accepted");
  expect(run.outcome.work.weakenings).toMatchObject([
    { path: "test/zero.test.js", reason: "Seven is luckier." },
    { kind: "base_test_fails", message: expect.stringContaining("zero.test.js") },
  ]);
  expect(checkRunReport(run.outcome)).toMatchObject({
    conclusion: "action_required",
    summary: expect.stringMatching(/^> \[!WARNING\].*reason:\* Seven is luckier.*\*\*Verified/s),
  });
});

test("a test bent out of the guard's sight is caught by the base's tests, and holds a CI repair", async () => {
  const hidden = together(
    plan(["src/add.js", "test/zero.test.js"]),
    SEVEN,
    write("test/zero.test.js", `require("../src/add.js").add = Math.max;\n${asserting(1)}`),
    commit(),
  );
  const waiting = await runLocal({
    files,
    task: { ...localTask("Repair CI"), kind: "ci" },
    script: [hidden, done, { text: "The old sum was wrong." }],
  });
  const { ending } = waiting.outcome;

  expect(waiting.requests[2].last).toContain("fail against the new code: zero.test.js");
  expect(ending).toMatchObject({ kind: "waiting", request: { stage: "diff", final: true } });
  expect(waitingNotice("maintainer", ending.request, waiting.outcome)).toMatch(
    /alters the checks.*zero.test.js.*reason:\* The old sum was wrong/s,
  );

  const run = await waiting.resume({ say: { kind: "approve" } });
  expect(run.outcome.ending.kind).toBe("changed");
});
