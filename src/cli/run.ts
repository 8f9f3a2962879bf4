import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readMcpSettings } from "../config/mcp.js";
import { parseModelSettings } from "../config/model.js";
import { parseWorkSettings } from "../config/operator.js";
import { StopRequest, UserError } from "../core/errors.js";
import type { InboxMessage } from "../core/events.js";
import { isVerified } from "../core/evidence.js";
import { isReady, needsPatch, type Outcome } from "../core/outcome.js";
import { createRecorder } from "../core/recorder.js";
import { createRedactor } from "../core/redact.js";
import type { Task } from "../core/task.js";
import { paragraphs } from "../core/words.js";
import { branchName } from "../intake/branch-name.js";
import { createModel } from "../model/client.js";
import { createMapper } from "../repomap/mapper.js";
import { terminalReport } from "../report/terminal.js";
import { patchSince } from "../run/patch.js";
import { runTask } from "../run/run-task.js";
import type { RunContext } from "../run/session.js";
import { startAt, startRun } from "../run/start.js";
import { createFileLog } from "../store/file-log.js";
import { describeLocalRepository } from "../workspace/local.js";
import { createWorkspaces } from "../workspace/open.js";
import { listBranches } from "../workspace/remote.js";
import type { History, Remote } from "../workspace/workspace.js";
import { openTerminal } from "./ask.js";
import { configAt, readTask } from "./local-input.js";
import { NO_SANDBOX_WARNING, prepareMachine, requireGit } from "./machine.js";
import { lessonsReport, memoryFromFile } from "./memory-file.js";
import { progressPrinter } from "./progress.js";

export interface RunOptions {
  repo: string;
  json?: boolean;
  trace?: string;
  issueFile?: string;
  memory?: string;
}

const DEFAULT_IDENTITY = { name: "Forge", email: "forge@localhost" };

/**
 * `forge run`. Returns the exit code. It reads no `.env`: one in the target repository could turn
 * the sandbox off, or send the model's key elsewhere.
 */
export async function runLocally(text: string | undefined, options: RunOptions): Promise<number> {
  const task = readTask(text, options.issueFile);
  await requireGit();
  const repository = await describeLocalRepository(options.repo);
  const modelSettings = parseModelSettings(process.env);
  const settings = parseWorkSettings(process.env);
  const mcp = readMcpSettings(process.env);
  const { redact } = createRedactor([modelSettings.apiKey ?? "", ...mcp.secrets]);
  const memory = options.memory === undefined ? undefined : memoryFromFile(options.memory, redact);
  const log = createFileLog(options.trace);

  const sandbox = await prepareMachine(settings, process.env, mcp.files);
  if (sandbox.kind === "none") console.error(NO_SANDBOX_WARNING);
  if (repository.dirty)
    console.error("Forge starts from HEAD, and does not see uncommitted changes.");

  // A folder of its own, which a server that shares the data directory will not sweep.
  const dataDir = await mkdtemp(join(settings.dataDir, "local-"));
  const runId = randomUUID();
  const workspace = await createWorkspaces({ dataDir, sandbox }).open({
    repositoryKey: "local",
    runId,
    identity: repository.identity ?? DEFAULT_IDENTITY,
  });

  try {
    const { history } = workspace;
    const remote = { url: repository.root };
    const commit = await workspace.fetch(remote, "HEAD");
    if (!commit) throw new UserError(`${repository.root} has no commit to start from.`);

    const config = await configAt(history, commit);
    const state = await startRun(log, history, task, await startAt(history, commit));
    const recorder = createRecorder(log, state, progressPrinter(process.stderr));

    const outcome = await workWithTerminal({
      runId,
      config,
      workspace,
      recorder,
      model: createModel(modelSettings),
      memory,
      mcpServers: mcp.servers,
      mapper: createMapper(),
      redact,
    });

    const branch = await leaveBranch(history, remote, task, outcome);
    const patch = await leavePatch({ runId, recorder, workspace }, outcome, settings.dataDir);
    const verified = isReady(outcome) && isVerified(outcome.work?.evidence);
    const report = { verified, branch: branch ?? null, patch: patch ?? null, ...outcome };
    const text = paragraphs(terminalReport(outcome, branch, patch), lessonsReport(outcome));

    console.log(options.json ? asJson(report, redact) : `\n${redact(text)}`);
    return verified && branch ? 0 : 1;
  } finally {
    await workspace.dispose();
    await rm(dataDir, { recursive: true, force: true });
  }
}

/** Each string is redacted by itself: a secret's end may not be found, and take syntax with it. */
function asJson(report: object, redact: (text: string) => string): string {
  return JSON.stringify(report, (_, it) => (typeof it === "string" ? redact(it) : it), 2);
}

/** Ctrl-C ends the run with its work saved. Questions and approvals are prompts. */
async function workWithTerminal(
  context: Omit<RunContext, "inbox" | "signal" | "planFirst">,
): Promise<Outcome> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new StopRequest("Stopped from the terminal."));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);

  const terminal = openTerminal(stop.signal);
  const { state } = context.recorder;
  const messages: InboxMessage[] = [];

  async function askIfWaiting(): Promise<void> {
    if (!state.waiting || messages.length > state.messages.length) return;

    const reply = await terminal.ask(state.waiting, state);
    if (reply) messages.push({ ...reply, id: messages.length + 1, author: "The user" });
    else stop.abort(new StopRequest("Stopped, because nobody answered."));
  }

  // Asking from here keeps the run's checkout, which a resume would have to set up again.
  async function read(afterId: number): Promise<InboxMessage[]> {
    await askIfWaiting();
    stop.signal.throwIfAborted();
    return messages.slice(afterId);
  }

  try {
    for (;;) {
      const outcome = await runTask({ ...context, inbox: { read }, signal: stop.signal });
      if (outcome.ending.kind !== "waiting") return outcome;

      await askIfWaiting();
    }
  } finally {
    terminal.close();
  }
}

/** Writes what no branch will hold to a file, and returns its path. */
async function leavePatch(
  context: Pick<RunContext, "runId" | "recorder" | "workspace">,
  outcome: Outcome,
  folder: string,
): Promise<string | undefined> {
  if (!needsPatch(outcome)) return undefined;

  const from = outcome.work?.head ?? context.recorder.state.start.tree;
  const file = join(folder, `${context.runId}.patch`);
  await writeFile(file, await patchSince(context, outcome, from));
  return file;
}

async function leaveBranch(
  history: History,
  remote: Remote,
  { goal }: Task,
  { work }: Outcome,
): Promise<string | undefined> {
  if (!work) return undefined;

  const branch = branchName("forge/", goal, await listBranches(remote, "forge/"));
  const pushed = await history.push(remote, work.head, branch);
  if (pushed.ok) return branch;

  console.error(`The branch ${branch} could not be made: ${pushed.detail}\nHere is the patch:`);
  console.error(await history.diff(work.base, work.head, { binary: true }));
  return undefined;
}
