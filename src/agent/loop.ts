import type { Conversation, Turn } from "../domain/conversation.js";
import type { Model } from "../domain/model.js";
import type { Ending, Spending } from "../domain/outcome.js";
import type { Inbox } from "../domain/ports.js";
import type { Recorder } from "../domain/recorder.js";
import { lastMessageId, type RunState } from "../domain/run-state.js";
import { failure } from "../domain/tool-result.js";
import { type Budget, exhausted, remainingMs } from "./budget.js";
import { nudge, stuckEnding } from "./stuck.js";
import type { ToolRuntime } from "./tools/runtime/runtime.js";

/** The share of the window at which the conversation begins afresh. The rest is for the reply. */
const FULL_AT = 0.8;
/** Node's timers hold no more. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Agent {
  cacheKey: string;
  model: Model;
  tools: ToolRuntime;
  recorder: Recorder;
  inbox: Inbox;
  budget: Budget;
  /** What counts against the budget: the spending of all the run's agents. */
  spent: Spending;
  signal: AbortSignal;
  /** Saves what it can of the calls that a crash ended, and says what. */
  recover?(): Promise<string | undefined>;
  /** The texts that a conversation begins with, given all that has happened so far. */
  brief(): Promise<{ system: string; text: string }>;
  /** Folders' instructions that have come to apply, and that the conversation lacks. */
  instructions(state: RunState): Promise<{ path: string; text: string }[]>;
  /** Whether a call has ended the work, so that the gate is asked with no reply. */
  hasSubmitted(): boolean;
  /** Answers a request to finish: with an ending, or by telling the model what is missing. */
  gate(): Promise<Ending | undefined>;
}

/**
 * Each step is chosen from the log's state alone, so a resumed run needs no code of its own.
 * Throws the signal's reason when it is aborted.
 */
export async function runAgent(agent: Agent): Promise<Ending> {
  for (;;) {
    agent.signal.throwIfAborted();

    const ending = await step(agent);
    if (ending) return ending;
  }
}

async function step(agent: Agent): Promise<Ending | undefined> {
  const { state } = agent.recorder;
  const { conversation } = state;

  if (!conversation) return beginConversation(agent);
  if (conversation.open.size > 0) return answerCalls(agent, conversation);

  await readInbox(agent);
  if (state.waiting) return { kind: "waiting", request: state.waiting };
  if (agent.hasSubmitted() || (await asksToFinish(agent, conversation))) return agent.gate();

  const spent = exhausted(agent.budget, agent.spent);
  if (spent) return { kind: "stopped", reason: "budget", detail: spent };

  return stuckEnding(conversation.turns) ?? askModel(agent, conversation);
}

async function beginConversation({ recorder, tools, brief }: Agent): Promise<undefined> {
  await recorder.record({ type: "conversation_started", tools: tools.specs, ...(await brief()) });
}

/** Not while a call is open: its result must come before anyone's message. */
export async function readInbox({
  inbox,
  recorder,
}: Pick<Agent, "inbox" | "recorder">): Promise<void> {
  const messages = await inbox.read(lastMessageId(recorder.state));
  for (const message of messages) await recorder.record({ type: "message_received", message });
}

/** Some models end in silence. With a commit made, that is a request to finish too. */
async function asksToFinish(agent: Agent, { messages, turns }: Conversation): Promise<boolean> {
  const last = messages.at(-1);
  if (last?.role === "tool") return finishesByCall(agent, turns.at(-1));
  if (last?.role !== "assistant" || last.reply.cutOff) return false;
  if (last.reply.garbled !== undefined) return false;

  return last.reply.text.trim() !== "" || agent.recorder.state.commits.length > 0;
}

/**
 * The account was written before any result was seen. So it stands only if all went well, and the
 * reply's files brought no lesson or instructions that the model has yet to read.
 */
async function finishesByCall(agent: Agent, turn: Turn | undefined): Promise<boolean> {
  if (!turn?.results.some(({ account }) => account !== undefined)) return false;
  if (turn.taught || turn.results.some(({ status }) => status !== "success")) return false;

  return (await agent.instructions(agent.recorder.state)).length === 0;
}

/** Every call gets exactly one result, since providers refuse a history with an open call. */
async function answerCalls(agent: Agent, conversation: Conversation): Promise<undefined> {
  const { tools, recorder } = agent;
  const open = [...conversation.open.values()];
  const interrupted = open.some(({ started }) => started);
  const saved = interrupted ? await agent.recover?.() : undefined;

  for (const group of tools.group(open.map(({ call }) => call))) {
    if (interrupted || agent.signal.aborted || timeLeft(agent) <= 0) {
      const text = saved
        ? `The run was interrupted. Only subagents' edits were kept, so look at them before you repeat a call.\n${saved}`
        : "The run was interrupted, and this call changed no file. Repeat it if needed.";
      for (const call of group) await tools.skip(call, failure("interrupted", text));
    } else if (recorder.state.waiting) {
      const text = "The run paused for a person before this call.";
      for (const call of group) await tools.skip(call, failure("not_run", text));
    } else if (tools.followsMissedEdit(group, conversation.turns.at(-1))) {
      const text = "Not run, because an edit before it failed. Mend that, and send this again.";
      for (const call of group) await tools.skip(call, failure("not_run", text));
    } else {
      await withinBudget(agent, (signal) => tools.run(group, signal));
    }
  }
}

async function askModel(agent: Agent, conversation: Conversation): Promise<Ending | undefined> {
  const { model, recorder } = agent;
  const { system, tools, messages } = conversation;

  // A conversation that the model has not yet answered is as short as one can be.
  const canRestart = messages.some(({ role }) => role === "assistant");
  if (canRestart && conversation.tokens > model.contextTokens * FULL_AT) {
    return beginConversation(agent);
  }

  const hint = messages.at(-1)?.role === "user" ? undefined : nudge(conversation.turns);
  if (hint) await recorder.record({ type: "user_message", text: hint });
  for (const shown of await agent.instructions(recorder.state)) {
    await recorder.record({ type: "instructions_shown", ...shown });
  }
  await recorder.record({ type: "model_requested", model: model.name, messages: messages.length });

  const began = performance.now();
  const result = await withinBudget(agent, (signal) =>
    model.complete({
      system,
      tools,
      messages,
      cacheKey: agent.cacheKey,
      signal,
      onRetry: (retry) => recorder.record({ type: "model_retried", ...retry }),
    }),
  );
  const durationMs = Math.round(performance.now() - began);

  if (result.ok) {
    await recorder.record({ type: "model_replied", reply: result.reply, durationMs });
    return undefined;
  }

  const { kind, message } = result.failure;
  await recorder.record({ type: "model_failed", kind, message, durationMs });

  // The next step finds out whether it was the signal or the clock.
  if (kind === "aborted") return undefined;
  if (kind === "rejected" && mayHaveOutgrown(conversation)) return beginConversation(agent);
  if (kind !== "overflow") return { kind: "failed", reason: "model", detail: message };
  if (canRestart) return beginConversation(agent);

  const detail =
    "The task does not fit the model's context window. Shorten it, use a larger model, or set " +
    "FORGE_MODEL_CONTEXT_TOKENS to the window's true size.";
  return { kind: "stopped", reason: "context", detail };
}

/**
 * Providers word an overflow in many ways, so any refusal of a grown request is worth a fresh
 * conversation. Not so when a fresh one is refused after its first reply: its size is not the cause.
 */
function mayHaveOutgrown({ messages, turns }: Conversation): boolean {
  const replies = messages.filter(({ role }) => role === "assistant").length;
  const beganAfresh = turns.length > replies;

  return replies > (beganAfresh ? 1 : 0);
}

/** Not `AbortSignal.timeout`: inside `AbortSignal.any`, Node 20 collects it before it fires. */
async function withinBudget<Result>(
  agent: Agent,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const clock = new AbortController();
  // One more, since a timer can fire just before the log's clock agrees that the time is up.
  const wait = Math.min(Math.max(timeLeft(agent), 0) + 1, LONGEST_TIMER_MS);
  const timer = setTimeout(() => clock.abort(), wait);

  try {
    return await work(AbortSignal.any([agent.signal, clock.signal]));
  } finally {
    clearTimeout(timer);
  }
}

function timeLeft(agent: Agent): number {
  return remainingMs(agent.budget, agent.spent);
}
