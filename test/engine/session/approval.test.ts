import { expect, test } from "vitest";
import { localTask } from "../../../src/app/intake/issue.js";
import { waitingNotice } from "../../../src/app/report/notices.js";
import { isReady } from "../../../src/domain/outcome.js";
import { parseRepositoryConfig } from "../../../src/project/config.js";
import { MODEL_KEY, runLocal } from "../../support/local-run.js";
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
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const approve = { kind: "approve" };
const kinds = (results) => results.map(({ errorType, status }) => errorType ?? status);
const waitingFor = (stage) => ({ kind: "waiting", request: { stage } });
const failingSetUp = { config: parseRepositoryConfig("approval: diff\nsetup: [exit 1]").config };
const ASSERTION =
  'const assert = require("assert");\nassert.equal(require("../src/add.js").add(1, 0), 1);\n';
const withAssertion = project({ "test/zero.test.js": ASSERTION });
const showDiff = call("request_human_review", { stage: "diff", summary: "Is this right?" });

test("with approval: plan, nothing is edited under a plan that nobody approved", async () => {
  const files = project({}, "approval: plan");
  let run = await runLocal({ files, script: [together(plan(["src/add.js"]), editFix)] });
  expect(run.outcome.ending).toMatchObject(waitingFor("plan"));
  expect(kinds(run.results())).toEqual(["blocked", "not_run", "not_run"]);

  const text = `Add a test too. ${MODEL_KEY}`;
  const item = {
    id: "F1",
    source: "command",
    author: "a",
    summary: text,
    text,
    words: text,
    hunk: text,
  };
  const reject = { kind: "reject", text, feedback: [item] };
  run = await run.resume({ say: reject, script: [editFix, planFix] });
  expect(run.requests[1].last).toContain("Add a test too. [redacted]");
  expect(JSON.stringify([run.events, run.requests[1].body])).not.toContain(MODEL_KEY);
  expect(kinds(run.results()).slice(3, 5)).toEqual(["approval_required", "approval_required"]);

  run = await run.resume({ say: approve, script: [together(editFix, commit()), plan(["src"])] });
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(run.outcome.ending).toMatchObject(waitingFor("plan"));
});

test("changes under no approved plan are kept only for a patch, and secrets not at all", async () => {
  const run = await runLocal({
    files: project({}, "approval: plan\nbudget: { steps: 1 }"),
    script: [together(shell("echo x > src/add.js; echo y > src/id_rsa"), commit())],
  });

  expect(run.outcome.work).toBeUndefined();
  expect(run.outcome.notes.join()).toContain("not committed: src/add.js");
  expect(run.outcome.notes.join()).toContain("id_rsa");
  expect(run.outcome.uncommitted).toEqual(["src/add.js"]);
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

test("with approval: diff, the verified diff waits, and approval costs no request and no set-up", async () => {
  let run = await runLocal({ files: project({}, "approval: diff"), script: fix });
  expect(run.outcome.ending).toMatchObject(waitingFor("diff"));
  expect(run.outcome.ending.request.diff).toContain(`+${FIXED}`);

  const more = together(write("README.md", "It adds.\n"), commit("Say what add() does"));
  run = await run.resume({ say: { kind: "reject", text: "Document it." }, script: [more, done] });
  expect(run.outcome.ending.request.diff).toContain("+It adds.");

  run = await run.resume({ say: approve, context: failingSetUp });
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

test("when set-up fails on a resume, unapproved work is withheld, and nobody is asked again", async () => {
  const files = project({}, "approval: diff");
  const waiting = await runLocal({
    files,
    script: [together(planFix, editFix, commit(), showDiff)],
  });

  const run = await waiting.resume({ say: { kind: "instruction" }, context: failingSetUp });
  expect(run.outcome).toMatchObject({
    ending: { reason: "setup", log: { command: "exit 1" } },
    work: undefined,
    withheld: true,
  });
  expect(run.eventsOf("review_requested")).toHaveLength(1);
});

test("a diff that the model shows warns of its weakenings, and once rejected is never published", async () => {
  const bend = together(plan(["test/zero.test.js"]), write("test/zero.test.js", "\n"), commit());
  const waiting = await runLocal({ files: withAssertion, script: [together(bend, showDiff)] });
  const notice = waitingNotice("maintainer", waiting.outcome.ending.request, waiting.outcome);
  expect(notice).toMatch(/alters the checks.*zero.test.js.*```diff/s);

  const { outcome } = await waiting.resume({ say: { kind: "reject" }, script: [done] });
  expect(outcome).toMatchObject({
    ending: { reason: "rejected" },
    work: undefined,
    withheld: true,
  });
});

test("a CI repair's approved diff is shown again when verification finds a new weakening", async () => {
  const hidden = together(
    plan(["src/add.js", "test/zero.test.js"]),
    write("src/add.js", "exports.add = () => 7;\n"),
    write("test/zero.test.js", `require("../src/add.js").add = Math.max;\n${ASSERTION}`),
    commit(),
  );
  const task = { ...localTask("Repair CI"), kind: "ci" };
  const shown = await runLocal({
    files: withAssertion,
    task,
    script: [together(hidden, showDiff)],
  });

  const { outcome } = await shown.resume({ say: approve, script: [done, done] });
  expect(outcome.ending.request).toMatchObject({
    final: true,
    weakenings: [{ kind: "base_test_fails" }],
  });
});
