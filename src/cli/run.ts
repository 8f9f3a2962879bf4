import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { branchName } from "../app/intake/branch-name.js";
import { assessOutcome, standing } from "../app/report/assessment.js";
import { terminalReport } from "../app/report/terminal.js";
import { UserError } from "../domain/errors.js";
import { needsPatch, type Outcome } from "../domain/outcome.js";
import type { Task } from "../domain/task.js";
import { DEFAULT_IDENTITY, runToTheEnd } from "../engine/local-run.js";
import { patchSince } from "../engine/session/patch.js";
import type { RunContext } from "../engine/session/session.js";
import { createModel } from "../model/client.js";
import { requireGit } from "../project/machine.js";
import { createMapper } from "../repomap/mapper.js";
import { stopSignal } from "../server/stop-signal.js";
import { createFileLog } from "../store/log/file-log.js";
import { redactedJson } from "../text/redact.js";
import { paragraphs } from "../text/words.js";
import { describeLocalRepository } from "../workspace/local.js";
import { createWorkspaces } from "../workspace/open.js";
import { listBranches } from "../workspace/remote.js";
import type { History, Remote } from "../workspace/workspace.js";
import { openTerminal } from "./local/ask.js";
import { configAt, readTask } from "./local/input.js";
import { lessonsReport, memoryFromFile } from "./local/memory-file.js";
import {
  localCache,
  prepareLocalMachine,
  readLocalModel,
  readLocalSettings,
} from "./local/parts.js";
import { progressPrinter } from "./local/progress.js";

export interface RunOptions {
  repo: string;
  json?: boolean;
  trace?: string;
  issueFile?: string;
  memory?: string;
}

/** `forge run`. Returns the exit code. */
export async function runLocally(text: string | undefined, options: RunOptions): Promise<number> {
  const task = readTask(text, options.issueFile);
  await requireGit();
  const repository = await describeLocalRepository(options.repo);
  const modelSettings = readLocalModel();
  const settings = readLocalSettings(modelSettings);
  const { redact } = settings;
  const memory = options.memory === undefined ? undefined : memoryFromFile(options.memory, redact);
  const log = createFileLog(options.trace);

  const { sandbox, scratch } = await prepareLocalMachine(settings);
  if (repository.dirty)
    console.error("Forge starts from HEAD, and does not see uncommitted changes.");

  const runId = randomUUID();
  const workspace = await createWorkspaces({ dataDir: scratch, sandbox }).open({
    repositoryKey: "local",
    runId,
    identity: repository.identity ?? DEFAULT_IDENTITY,
    cache: localCache(settings, repository.root),
  });

  try {
    const { history } = workspace;
    const remote = { url: repository.root };
    const commit = await workspace.fetch(remote, "HEAD");
    if (!commit) throw new UserError(`${repository.root} has no commit to start from.`);

    const config = await configAt(history, commit);

    // Ctrl-C ends the run with its work saved. Questions and approvals are prompts.
    const signal = stopSignal();
    const terminal = openTerminal(signal);
    const { outcome, recorder } = await runToTheEnd({
      runId,
      task,
      commit,
      config,
      workspace,
      log,
      onEvent: progressPrinter(process.stderr),
      ask: terminal.ask,
      model: createModel(modelSettings),
      memory,
      mcpServers: settings.mcp.servers,
      mapper: createMapper(),
      redact,
      signal,
    }).finally(terminal.close);

    const branch = await leaveBranch(history, remote, task, outcome);
    const patch = await leavePatch({ runId, recorder, workspace }, outcome, settings.work.dataDir);
    const verified = standing(assessOutcome(outcome)) === "success";
    const report = { verified, branch: branch ?? null, patch: patch ?? null, ...outcome };
    const text = paragraphs(terminalReport(outcome, branch, patch), lessonsReport(outcome));

    console.log(options.json ? redactedJson(report, redact) : `\n${redact(text)}`);
    return verified && branch ? 0 : 1;
  } finally {
    await workspace.dispose();
    await rm(scratch, { recursive: true, force: true });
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
