// `runTask` in this process, with everything real but the model's answers: a git repository, the
// workspace and sandbox, the file log, and the model client talking to the scripted server.
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { localTask } from "../../src/app/intake/issue.js";
import { configAt } from "../../src/cli/local/input.js";
import { parseModelSettings } from "../../src/config/model.js";
import { runEventSchema } from "../../src/domain/events.js";
import { createRecorder } from "../../src/domain/recorder.js";
import { foldEvents } from "../../src/domain/run-fold.js";
import { runTask } from "../../src/engine/run-task.js";
import { importSavedWork } from "../../src/engine/session/saved-work.js";
import { startAt, startRun } from "../../src/engine/session/start.js";
import { createModel } from "../../src/model/client.js";
import { createSandbox } from "../../src/project/machine.js";
import { createFileLog } from "../../src/store/log/file-log.js";
import { createRedactor } from "../../src/text/redact.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { commitFiles, createRepository } from "./git.js";
import { sandboxKind } from "./machine.js";
import { project } from "./project.js";
import { startScriptedModel } from "./scripted-model.js";
import { tempDir } from "./temp.js";

export const MODEL_KEY = "the-model-key-for-loopback";

const IDENTITY = { name: "Forge", email: "forge@example.invalid" };
const sandbox = await createSandbox({ kind: sandboxKind });

class Crash extends Error {}

/**
 * Runs a task on a new repository, until it ends, waits or crashes.
 *
 * - `script`: the model's steps. `env`: more model settings, such as FORGE_MODEL_API.
 * - `files`: the first commit, with `.github/forge.yml`. `prepare(repository)` may commit more.
 * - `earlierRound`: files that an earlier run of Forge's has committed on top.
 * - `task`: text, or a `Task`. `context`: more of `RunContext`, such as `planFirst` or `signal`.
 * - `crashBefore(body)`: dies, as under `kill -9`, in place of storing the first such event.
 * - `onEvent(event, state)`: is awaited after each stored event.
 *
 * `resume({ say, script, context, crashBefore, onEvent })` on the result goes on from the log alone,
 * in a new data directory. `say` is a person's message, such as `{ kind: "approve" }`.
 */
export async function runLocal({
  files = project(),
  prepare = (_repository) => {},
  earlierRound = undefined,
  task = "add() subtracts",
  script = [],
  env = {},
  ...firstAttempt
}) {
  const repository = join(tempDir(), "repository");
  const first = createRepository(repository, files);
  prepare(repository);
  if (earlierRound) commitFiles(repository, earlierRound);

  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());

  const settings = parseModelSettings({
    FORGE_MODEL: "scripted",
    OPENAI_BASE_URL: server.url,
    OPENAI_API_KEY: MODEL_KEY,
    ANTHROPIC_BASE_URL: server.url,
    ...env,
  });

  const run = {
    repository,
    server,
    task: typeof task === "string" ? localTask(task) : task,
    model: createModel(settings, [0]),
    log: createFileLog(),
    messages: [],
    beforeForge: earlierRound && first,
  };
  return attempt(run, firstAttempt);
}

async function attempt(run, { say, script = [], context, crashBefore, onEvent } = {}) {
  const { repository, server, task, model, log, messages, beforeForge } = run;
  server.push(...script);
  if (say) messages.push({ id: messages.length + 1, author: "maintainer", text: "", ...say });

  const dataDir = tempDir();
  const request = { repositoryKey: "local", runId: "run-1", identity: IDENTITY };
  const workspace = await createWorkspaces({ dataDir, sandbox }).open(request);
  const { history } = workspace;
  const commit = await workspace.fetch({ url: repository }, "HEAD");

  const state =
    foldEvents(await storedEvents(log)) ??
    (await startRun(log, history, task, { ...(await startAt(history, commit)), beforeForge }));
  const recorder = createRecorder(crashing(log, crashBefore), state, onEvent);
  await importSavedWork({ recorder, workspace });

  const outcome = await runTask({
    runId: request.runId,
    config: await configAt(history, commit),
    recorder,
    workspace,
    model,
    inbox: { read: async (afterId) => messages.slice(afterId) },
    redact: createRedactor([MODEL_KEY]).redact,
    signal: new AbortController().signal,
    ...context,
  }).catch((error) => {
    if (!(error instanceof Crash)) throw error;
  });
  expect(server.refusals, "requests that the model's server refused").toEqual([]);

  const events = await storedEvents(log);
  const eventsOf = (type) => events.filter((event) => event.type === type);

  return {
    /** Undefined after a crash. */
    outcome,
    /** `events` and `requests` are those of all attempts so far. */
    events,
    requests: [...server.requests],
    history,
    repository,
    dataDir,
    log,
    eventsOf,
    /** The results of one tool's calls, or of all calls, in order. */
    results: (name) =>
      eventsOf("tool_finished")
        .filter((event) => !name || event.name === name)
        .map((event) => event.result),
    changedPaths: outcome?.work?.changes.map(({ path }) => path) ?? [],
    /** A file's bytes in the run's last commit. */
    committed: (path) => history.readFile(outcome.work.head, path),
    resume: (options) => attempt(run, options),
  };
}

/** As a database gives them back: through JSON and the schema. */
async function storedEvents(log) {
  return (await log.read()).map((event) => runEventSchema.parse(JSON.parse(JSON.stringify(event))));
}

function crashing(log, crashBefore = (_body) => false) {
  return {
    ...log,
    async append(bodies, attachments) {
      if (bodies.some(crashBefore)) throw new Crash();
      return log.append(bodies, attachments);
    },
  };
}
