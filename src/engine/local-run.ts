// A run with no queue behind it: whoever starts it also answers it.
import { StopRequest } from "../domain/errors.js";
import type { InboxMessage } from "../domain/events.js";
import type { Outcome, ReviewRequest } from "../domain/outcome.js";
import type { EventLog } from "../domain/ports.js";
import { createRecorder, type EventListener, type Recorder } from "../domain/recorder.js";
import type { RunState } from "../domain/run-state.js";
import type { Task } from "../domain/task.js";
import { runTask } from "./run-task.js";
import type { RunContext } from "./session/session.js";
import { startAt, startRun } from "./session/start.js";

export type Reply = Pick<InboxMessage, "kind" | "text">;

export interface LocalRun extends Omit<RunContext, "recorder" | "inbox"> {
  task: Task;
  /** Where the work starts. The workspace must have fetched it. */
  commit: string;
  log: EventLog;
  onEvent: EventListener;
  /** Undefined when nobody will answer, which stops the run. */
  ask(request: ReviewRequest, state: RunState): Promise<Reply | undefined>;
}

export const DEFAULT_IDENTITY = { name: "Forge", email: "forge@localhost" };

export async function runToTheEnd(
  run: LocalRun,
): Promise<{ outcome: Outcome; recorder: Recorder }> {
  const { task, commit, log, onEvent, ask, ...context } = run;
  const { history } = context.workspace;

  const state = await startRun(log, history, task, await startAt(history, commit));
  const recorder = createRecorder(log, state, onEvent);
  const unanswered = new AbortController();
  const signal = AbortSignal.any([context.signal, unanswered.signal]);
  const messages: InboxMessage[] = [];

  async function askIfWaiting(): Promise<void> {
    if (!state.waiting || messages.length > state.messages.length) return;

    const reply = await ask(state.waiting, state);
    if (reply) messages.push({ ...reply, id: messages.length + 1, author: "The user" });
    else unanswered.abort(new StopRequest("Stopped, because nobody answered."));
  }

  // Asking from here keeps the run's checkout, which a resume would have to set up again.
  async function read(afterId: number): Promise<InboxMessage[]> {
    await askIfWaiting();
    signal.throwIfAborted();
    return messages.slice(afterId);
  }

  for (;;) {
    const outcome = await runTask({ ...context, recorder, inbox: { read }, signal });
    if (outcome.ending.kind !== "waiting") return { outcome, recorder };

    await askIfWaiting();
  }
}
