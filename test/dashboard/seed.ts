// Runs and events for the dashboard to show, written through the store's own functions.
import { parseRepositoryConfig } from "../../src/config/repository.js";
import { createRedactor } from "../../src/core/redact.js";
import { createRoutes } from "../../src/dashboard/routes.js";
import { openEventLog } from "../../src/store/event-log.js";
import { touchMemory } from "../../src/store/lessons-repositories.js";
import { claimRun, createRun, settleRun } from "../../src/store/runs.js";
import { log, runFields } from "../store/stores.js";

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

/** A run that has begun, in a repository of its own unless the fields name one. */
export async function seedRun(store, { goal = "add() subtracts", ...overrides } = {}) {
  const fields = runFields(overrides);
  const repository = {
    id: fields.repositoryId,
    name: fields.repository,
    installationId: fields.installationId,
    cloneUrl: `http://127.0.0.1/${fields.repository}.git`,
    webUrl: `http://127.0.0.1/${fields.repository}`,
    defaultBranch: "main",
  };
  const criteria = [{ id: "C1", text: goal, origin: "person", check: "npm test" }];
  const task = { kind: fields.kind, goal, context: [], criteria, feedback: [] };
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

/** Plans, commits and proves a change, with `text` wherever a model or a project has a say. */
export function seedWork(run, text) {
  const record = (status, exitCode) => ({
    command: "npm test",
    status,
    exitCode,
    durationMs: 1200,
    output: text,
    failingTests: [],
  });
  const criteria = [{ id: "C1", text, origin: "person", check: "npm test" }];
  const plan = { summary: text, edits: [{ path: text, reason: text }], criteria, risks: [text] };
  const commit = { sha: "b".repeat(40), tree: "b", message: text, paths: [], risks: [] };
  const evidence = {
    commit: commit.sha,
    verdict: "verified",
    results: [{ role: "check", criteria: ["C1"], after: record("passed", 0), verdict: "passed" }],
    redefinitions: [],
    proofs: [{ criteria: ["C1"], verdict: "proven", tests: [text], before: record("failed", 1) }],
  };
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
