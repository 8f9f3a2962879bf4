import { beforeForge } from "../../domain/before-forge.js";
import { messageOf, StopRequest } from "../../domain/errors.js";
import type { Start } from "../../domain/events.js";
import type { Outcome } from "../../domain/outcome.js";
import type { Inbox } from "../../domain/ports.js";
import { createRecorder, type EventListener, type Recorder } from "../../domain/recorder.js";
import { foldEvents } from "../../domain/run-fold.js";
import { currentCriteria } from "../../domain/run-state.js";
import type { Task } from "../../domain/task.js";
import { runTask } from "../../engine/run-task.js";
import { importSavedWork } from "../../engine/session/saved-work.js";
import type { RunContext } from "../../engine/session/session.js";
import { parentsOf, startRun } from "../../engine/session/start.js";
import type { RepositoryClient } from "../../github/app.js";
import { openEventLog } from "../../store/log/event-log.js";
import { readMessages } from "../../store/queries/inbox.js";
import { getRun, type Run } from "../../store/queries/runs.js";
import { shortSha } from "../../text/words.js";
import type { Workspace } from "../../workspace/workspace.js";
import { openMemory } from "../memory/for-run.js";
import { workingStatus } from "../report/status.js";
import type { RunRequest } from "../shared/request.js";
import type { Services } from "../shared/services.js";
import { reasonToStop } from "../shared/standing.js";
import { readRemote } from "../shared/transfers.js";
import { CannotContinue } from "./cannot-continue.js";
import { storeImages, textsOfMessage, textsOfTask, withImages } from "./images.js";
import { issueReader } from "./issue-reader.js";
import { reopeningOf } from "./reopen.js";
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
  const events = await log.read();
  const saved = foldEvents(events);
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

  const reopening = reopeningOf(saved, events, attempt.request.retriedAfter);
  if (reopening) await recorder.record(reopening);
  return { ...attempt, recorder };
}

/** Why the run must publish nothing more, by its stop flag and by GitHub's state as it is now. */
export async function whyStop({
  store,
  client,
  run,
  signal,
}: Attempt): Promise<string | undefined> {
  if (signal.reason instanceof StopRequest) return signal.reason.message;

  signal.throwIfAborted();
  return reasonToStop({ db: store.db, client }, run);
}

export async function requireWanted(attempt: Attempt): Promise<void> {
  const why = await whyStop(attempt);
  if (why) throw new StopRequest(why);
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

  if (!recorder.state.conversation && !recorder.state.outcome) {
    await storeImages(started, textsOfTask(recorder.state.task));
  }

  return runTask({
    runId: run.id,
    config,
    planFirst: trigger.type === "command" && trigger.command.name === "plan",
    recorder,
    workspace,
    model: withImages(model, recorder),
    issues: issueReader(started.client),
    mapper: started.mapper,
    beforeAgent: started.beforeAgent,
    inbox: inboxOf(started),
    memory: await openMemory(started),
    mcpServers: started.mcpServers,
    redact: (text) => redactor.redact(text),
    signal,
  });
}

function inboxOf(started: Started): Inbox {
  const { store, run } = started;

  return {
    async read(afterId) {
      const messages = await readMessages(store.db, run.id, afterId);

      // What was said after a stop is for the next run, so this one must not swallow it.
      const stopReason = messages.length > 0 && (await getRun(store.db, run.id))?.stopReason;
      if (stopReason) throw new StopRequest(stopReason);

      await storeImages(started, messages.flatMap(textsOfMessage));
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
