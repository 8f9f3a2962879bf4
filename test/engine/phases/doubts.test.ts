import { expect, test } from "vitest";
import { localTask } from "../../../src/app/intake/issue.js";
import { firstDoubt } from "../../../src/engine/phases/doubts.js";
import { runLocal } from "../../support/local-run.js";
import { commit, FIXED, plan, together, write } from "../../support/project.js";

const CRITERION = { id: "C1", text: "Adds", origin: "person", check: "npm test" };
const BY_RUNNER = [{ role: "check", after: { totals: { passed: 1, failed: 0, skipped: 0 } } }];
const proofs = (verdict, more = {}) => ({ proofs: [{ criteria: ["C1"], verdict, ...more }] });

function doubtAbout(evidence = {}, { criterion = {}, feedback = [], ...state } = {}) {
  const task = { ...localTask("Mend add"), criteria: [{ ...CRITERION, ...criterion }], feedback };
  const session = {
    recorder: { state: { task, start: {}, refusals: [], reproductions: [], ...state } },
    workspace: { history: { changes: async () => [{ path: "src/add.js", status: "modified" }] } },
    project: { focusedCommands: () => [] },
  };
  const usual = { verdict: "verified", results: BY_RUNNER, ...proofs("passes_either_way") };

  return firstDoubt(session, { ...usual, ...evidence });
}

test("a criterion that could be proven is asked about, once", async () => {
  expect(await doubtAbout()).toMatchObject({ reason: "unproven" });
  expect(await doubtAbout({}, { refusals: ["unproven"] })).toBeUndefined();
  expect(await doubtAbout({}, { feedback: [{ finishesDraft: true }] })).toBeDefined();
});

test.each([
  ["it still holds", proofs("still_holds")],
  ["it has nothing to test", proofs("nothing_to_test"), { criterion: { check: undefined } }],
  ["only comments changed", { productChanged: false }],
  ["no runner is known", { results: [{ role: "check", after: {} }] }],
  ["the suite cannot run", { verdict: "not_verified" }],
  ["time ran out", proofs("inconclusive", { outOfTime: true })],
  ["the base has conflicts", {}, { start: { merge: {} } }],
  ["its check is pinned", {}, { criterion: { pinned: true } }],
  ["an earlier round answered for it", {}, { start: { beforeForge: "a" } }],
  ["a person's commits already meet it", {}, { feedback: [{ id: "F1" }] }],
])("no proof is asked for where %s", async (_, evidence, state) => {
  expect(await doubtAbout(evidence, state)).toBeUndefined();
});

test("the model is told which files the checks rewrite", async () => {
  const findings = [{ kind: "rewritten_by_check", path: "src/add.js", message: "Rewritten." }];

  expect(await doubtAbout({ findings })).toMatchObject({
    reason: "rewritten",
    text: expect.stringMatching(/src\/add.js.*commit what they change/s),
  });
});

test("the model's description survives an objection, beside its answer", async () => {
  const [description, answer] = ["add() subtracted, and now adds.", "No test can show that."];
  const work = together(plan(), write("src/add.js", FIXED), commit());
  const run = await runLocal({
    script: [work, { text: description }, { text: answer, proving: true }],
  });

  expect(run.eventsOf("gate_refused")).toMatchObject([{ reason: "unproven" }]);
  expect(run.outcome.account).toBe(`${description}\n\n${answer}`);
});
