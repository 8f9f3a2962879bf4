import { expect, test } from "vitest";
import { isReady } from "../../src/core/outcome.js";
import { runLocal } from "../support/local-run.js";
import {
  commit,
  done,
  editFix,
  FIXED,
  fix,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../support/project.js";

const approve = { kind: "approve" };
const kinds = (results) => results.map(({ errorType, status }) => errorType ?? status);
const waitingFor = (stage) => ({ kind: "waiting", request: { stage } });

test("with approval: plan, nothing is edited under a plan that nobody approved", async () => {
  const files = project({}, "approval: plan");
  let run = await runLocal({ files, script: [together(plan(["src/add.js"]), editFix)] });
  expect(run.outcome.ending).toMatchObject(waitingFor("plan"));
  expect(kinds(run.results())).toEqual(["blocked", "not_run", "not_run"]);

  const reject = { kind: "reject", text: "Add a test too." };
  run = await run.resume({ say: reject, script: [editFix, planFix] });
  expect(run.requests[1].last).toContain(reject.text);
  expect(kinds(run.results()).slice(3, 5)).toEqual(["approval_required", "approval_required"]);

  run = await run.resume({ say: approve, script: [together(editFix, commit()), plan(["src"])] });
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(run.outcome.ending).toMatchObject(waitingFor("plan"));
});

test("a command's changes are not kept from a run whose plan was never approved", async () => {
  const run = await runLocal({
    files: project({}, "approval: plan\nbudget: { steps: 1 }"),
    script: [together(shell("echo x > src/add.js"), commit())],
  });

  expect(run.outcome.work).toBeUndefined();
  expect(run.outcome.notes.join()).toContain("not committed: src/add.js");
});

test("planFirst waits for the first plan only, and an answer does not approve it", async () => {
  const context = { planFirst: true };
  let run = await runLocal({ context, script: [plan(["src/add.js"])] });

  const say = { kind: "answer", text: "Hmm." };
  run = await run.resume({ context, say, script: [plan(["src/add.js"])] });
  expect(run.outcome.ending).toMatchObject(waitingFor("plan"));

  run = await run.resume({ context, say: approve, script: fix });
  expect(isReady(run.outcome)).toBe(true);
});

test("with approval: diff, the verified diff waits, and approval costs no request", async () => {
  let run = await runLocal({ files: project({}, "approval: diff"), script: fix });
  expect(run.outcome.ending).toMatchObject(waitingFor("diff"));
  expect(run.outcome.ending.request.diff).toContain(`+${FIXED}`);

  const more = together(write("README.md", "It adds.\n"), commit("Say what add() does"));
  run = await run.resume({ say: { kind: "reject", text: "Document it." }, script: [more, done] });
  expect(run.outcome.ending.request.diff).toContain("+It adds.");

  run = await run.resume({ say: approve });
  expect(run.requests).toHaveLength(6);
  expect(isReady(run.outcome)).toBe(true);
});

test("with approval: diff, unfinished work waits too", async () => {
  const files = project({}, "approval: diff\nbudget: { steps: 1 }");
  const waiting = await runLocal({ files, script: [together(planFix, editFix)] });
  expect(waiting.outcome.ending).toMatchObject(waitingFor("diff"));

  const { outcome } = await waiting.resume({ say: approve });
  expect(outcome.ending).toMatchObject({ kind: "stopped", reason: "budget" });
  expect(outcome.work.head).toBe(waiting.outcome.work.head);
});
