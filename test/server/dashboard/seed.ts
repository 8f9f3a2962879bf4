// Runs and events for the dashboard to show, written through the store's own functions.
import { parseRepositoryConfig } from "../../../src/project/config.js";
import { createRoutes } from "../../../src/server/dashboard/routes.js";
import { openEventLog } from "../../../src/store/log/event-log.js";
import { touchMemory } from "../../../src/store/queries/lessons-repositories.js";
import { claimRun, createRun, settleRun } from "../../../src/store/queries/runs.js";
import { createRedactor } from "../../../src/text/redact.js";
import { log, runFields } from "../../store/stores.js";

export const TOKEN = "admin-token-for-loopback";
export const SECRET = 'model-key-"0123456789"';
export const HOSTILE = `<img src=x onerror="alert(1)"></pre></textarea><script>alert(2)</script>`;

export const redactor = createRedactor([TOKEN, SECRET]);

export function dashboard(store, options = {}) {
  const app = createRoutes({ store, adminToken: TOKEN, redactor, log, ...options });
  const headers = { authorization: `Bearer ${TOKEN}` };
  const get = (path) => app.request(path, { headers });

  return {
    app,
    get,
    text: async (path) => (await get(path)).text(),
    post: (path, form = {}) =>
      app.request(path, { method: "POST", headers, body: new URLSearchParams(form) }),
  };
}

/** A page's words, without its markup. */
export const words = (page) => page.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");

export const criterionOf = (text) => ({ id: "C1", text, origin: "person", check: "npm test" });

/** A run that has begun, in a repository of its own unless the fields name one. */
export async function seedRun(
  store,
  { goal = "add() subtracts", title, criteria = [criterionOf(goal)], ...overrides } = {},
) {
  const fields = runFields(overrides);
  const repository = {
    id: fields.repositoryId,
    name: fields.repository,
    installationId: fields.installationId,
    cloneUrl: `http://127.0.0.1/${fields.repository}.git`,
    webUrl: `http://127.0.0.1/${fields.repository}`,
    defaultBranch: "main",
  };
  const kind = fields.kind === "ask" ? "question" : fields.kind;
  const task = { kind, goal, title, context: [], criteria, feedback: [] };
  const trigger = { type: "pull_pushed", repository, number: fields.subject, sender: "maintainer" };
  const { config } = parseRepositoryConfig(undefined);
  const request = { deliveryId: "d", trigger, repository, config, task, base: "main", covered: [] };

  await touchMemory(store.db, repository);
  const run = await claimRun(store.db, (await createRun(store.db, { ...fields, request })).id);
  const { append } = openEventLog(store, run.id, run.attempt);
  await append([
    { type: "run_started", task, start: { commit: "a", tree: "a", rulesCommit: "a" } },
  ]);

  const finish = (result) =>
    settleRun(store.db, run.id, run.attempt, { state: "finished", result });
  return { ...run, append, finish };
}

/** The events of one model turn with one tool call. */
export function step(number, { text = "", name = "read_file", input = {}, result = {} } = {}) {
  const call = { callId: `call-${number}`, name };
  const args = JSON.stringify({ path: `src/file-${number}.js`, ...input });
  const reply = {
    text,
    calls: [{ id: call.callId, name, arguments: args }],
    cutOff: false,
    usage: { inputTokens: 1000, outputTokens: 50, cachedTokens: 400 },
    costUsd: 0.25,
  };

  return [
    { type: "model_requested", model: "scripted", messages: number },
    { type: "model_replied", reply, durationMs: 1500 },
    { type: "tool_started", ...call, arguments: args },
    {
      type: "tool_finished",
      ...call,
      result: { status: "success", text: `result ${number}`, ...result },
      durationMs: 40,
    },
  ];
}

function recordOf(exitCode, output) {
  const status = exitCode === 0 ? "passed" : "failed";
  return { command: "npm test", status, exitCode, durationMs: 1200, output, failingTests: [] };
}

export function evidenceOf(fields = {}, output = "") {
  const after = recordOf(fields.verdict === "failing" ? 1 : 0, output);
  const results = [{ role: "check", criteria: ["C1"], after, verdict: after.status }];
  return { commit: "b".repeat(40), verdict: "verified", results, redefinitions: [], ...fields };
}

/** Of finished work in one commit. */
export function outcomeOf(evidence, { weakenings, ...fields } = {}) {
  const commit = { sha: evidence.commit, tree: "b", message: "Add", paths: [], risks: [] };
  const tokens = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

  return {
    ending: { kind: "changed" },
    work: { base: "a", head: commit.sha, commits: [commit], changes: [], evidence, weakenings },
    criteria: [criterionOf("It adds")],
    answers: [],
    account: "",
    notes: [],
    model: "scripted",
    spent: { ...tokens, steps: 0, usd: 0, unpricedSteps: 0, estimatedSteps: 0, activeMs: 0 },
    ...fields,
  };
}

/** Plans, commits and proves a change, with `text` wherever a model or a project has a say. */
export function seedWork(run, text) {
  const criteria = [criterionOf(text)];
  const plan = { summary: text, edits: [{ path: text, reason: text }], criteria, risks: [text] };
  const proof = { criteria: ["C1"], verdict: "proven", tests: [text], before: recordOf(1, text) };
  const evidence = evidenceOf({ proofs: [proof] }, text);
  const commit = { sha: evidence.commit, tree: "b", message: text, paths: [], risks: [] };
  const diff = `diff --git a/a b.js b/a b.js\n--- a/a b.js\n+++ b/a b.js\n@@ -1 +1 @@\n--- old\n+${text}\n`;

  return run.append(
    [
      ...step(1, { text, input: { content: text }, result: { text } }),
      { type: "plan_recorded", plan },
      { type: "committed", commit, diff: "diff:1" },
      { type: "verification_finished", evidence },
    ],
    [{ name: "diff:1", bytes: Buffer.from(diff) }],
  );
}
