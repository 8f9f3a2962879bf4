import { messageOf, StopRequest } from "../../core/errors.js";
import type { Start } from "../../core/events.js";
import type { Outcome } from "../../core/outcome.js";
import type { Inbox } from "../../core/ports.js";
import { createRecorder, type EventListener, type Recorder } from "../../core/recorder.js";
import { currentCriteria, foldEvents } from "../../core/run-state.js";
import type { Task } from "../../core/task.js";
import { shortSha } from "../../core/words.js";
import type { RepositoryClient } from "../../github/app.js";
import { workingStatus } from "../../report/status.js";
import { importSavedWork } from "../../run/prepare.js";
import { runTask } from "../../run/run-task.js";
import type { RunContext } from "../../run/session.js";
import { parentsOf, startRun } from "../../run/start.js";
import { openEventLog } from "../../store/event-log.js";
import { readMessages } from "../../store/inbox.js";
import { getRun, type Run } from "../../store/runs.js";
import { beforeForge } from "../../verify/before-forge.js";
import type { Workspace } from "../../workspace/workspace.js";
import { openMemory } from "../memory/for-run.js";
import type { RunRequest } from "../request.js";
import type { Services } from "../services.js";
import { readRemote } from "../transfers.js";
import { CannotContinue } from "./cannot-continue.js";
import type { Voice } from "./voice.js";

/** One worker's turn at a run. */
export interface Attempt extends Services {
  run: Run;
  request: RunRequest;
  client: RepositoryClient;
  voice: Voice;
  beforeAgent?: RunContext["beforeAgent"];
  workspace: Workspace;
  signal: AbortSignal;
}

export interface Started extends Attempt {
  recorder: Recorder;
}

export async function begin(attempt: Attempt, task: Task, start: Start): Promise<Started> {
  const { store, run, workspace } = attempt;
  const log = openEventLog(store, run.id, run.attempt);
  const state = await startRun(log, workspace.history, task, start);

  return { ...attempt, recorder: createRecorder(log, state, showProgress(attempt)) };
}

/** Takes the run up where its log ends. Undefined if it has not begun. */
export async function resume(attempt: Attempt): Promise<Started | undefined> {
  const { store, run, workspace } = attempt;
  const log = openEventLog(store, run.id, run.attempt);
  const saved = foldEvents(await log.read());
  if (!saved) return undefined;

  const { start } = saved;
  for (const commit of new Set([...parentsOf(start), start.rulesCommit, beforeForge(start)])) {
    if (!(await fetchCommit(attempt, commit))) {
      throw new CannotContinue(
        `The run began at ${shortSha(commit)}, which the repository no longer has.`,
      );
    }
  }

  const recorder = createRecorder(log, saved, showProgress(attempt));
  await importSavedWork({ recorder, workspace });
  return { ...attempt, recorder };
}

/** The branch's head as it is now. Undefined if there is no such branch. */
export async function fetchHead(
  { workspace, client }: Attempt,
  branch: string,
): Promise<string | undefined> {
  return readRemote(client, (remote) => workspace.fetch(remote, `refs/heads/${branch}`));
}

/** False if the repository does not have the commit. */
export function fetchCommit({ workspace, client }: Attempt, commit: string): Promise<boolean> {
  return readRemote(client, (remote) => workspace.ensureCommit(remote, commit));
}

export async function requireHead(attempt: Attempt, branch: string): Promise<string> {
  const head = await fetchHead(attempt, branch);
  if (!head) throw new CannotContinue(`The branch "${branch}" does not exist, or has no commits.`);
  return head;
}

export async function doTheWork(started: Started): Promise<Outcome> {
  const { run, request, recorder, workspace, model, redactor, signal } = started;
  const { trigger, config } = request;

  return runTask({
    runId: run.id,
    config,
    planFirst: trigger.type === "command" && trigger.command.name === "plan",
    recorder,
    workspace,
    model,
    mapper: started.mapper,
    beforeAgent: started.beforeAgent,
    inbox: inboxOf(started),
    memory: await openMemory(started),
    mcpServers: started.mcpServers,
    redact: (text) => redactor.redact(text),
    signal,
  });
}

function inboxOf({ store, run }: Attempt): Inbox {
  return {
    async read(afterId) {
      const messages = await readMessages(store.db, run.id, afterId);

      // What was said after a stop is for the next run, so this one must not swallow it.
      const stopReason = messages.length > 0 && (await getRun(store.db, run.id))?.stopReason;
      if (stopReason) throw new StopRequest(stopReason);
      return messages;
    },
  };
}

/** GitHub limits how much an App may write, so only these moments edit the status comment. */
function showProgress({ voice, log }: Attempt): EventListener {
  return async ({ type }, state) => {
    if (type !== "setup_started" && type !== "plan_recorded") return;

    const status = workingStatus("**Working.**", state.plan, currentCriteria(state));
    await voice
      .show(status)
      .catch((error: unknown) => log.warn(`The status comment lags. ${messageOf(error)}`));
  };
}
