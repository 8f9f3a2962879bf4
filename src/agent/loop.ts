import type { Conversation } from "../core/conversation.js";
import type { Model } from "../core/model.js";
import type { Ending, Spending } from "../core/outcome.js";
import type { Inbox } from "../core/ports.js";
import type { Recorder } from "../core/recorder.js";
import { lastMessageId, type RunState } from "../core/run-state.js";
import { failure } from "../core/tool-result.js";
import type { ToolRuntime } from "../tools/runtime/runtime.js";
import { type Budget, exhausted, remainingMs } from "./budget.js";
import { nudge, stuckEnding } from "./stuck.js";

/** The share of the window at which the conversation begins afresh. The rest is for the reply. */
const FULL_AT = 0.8;
/** Node's timers hold no more. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Agent {
  runId: string;
  model: Model;
  tools: ToolRuntime;
  recorder: Recorder;
  inbox: Inbox;
  budget: Budget;
  /** What counts against the budget, if that is more than this agent's own spending. */
  spent?: Spending;
  signal: AbortSignal;
  /** The texts that a conversation begins with, given all that has happened so far. */
  brief(): Promise<{ system: string; text: string }>;
  /** Folders' instructions that have come to apply, and that the conversation lacks. */
  instructions?(state: RunState): Promise<{ path: string; text: string }[]>;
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
  if (asksToFinish(state, conversation)) return agent.gate();

  const spent = exhausted(agent.budget, spentBy(agent));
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
function asksToFinish(state: RunState, { messages }: Conversation): boolean {
  const last = messages.at(-1);
  if (last?.role !== "assistant" || last.reply.cutOff) return false;

  return last.reply.text.trim() !== "" || state.commits.length > 0;
}

/** Every call gets exactly one result, since providers refuse a history with an open call. */
async function answerCalls(agent: Agent, conversation: Conversation): Promise<undefined> {
  const { tools, recorder } = agent;
  const open = [...conversation.open.values()];
  const interrupted = open.some(({ started }) => started);

  for (const group of tools.group(open.map(({ call }) => call))) {
    if (interrupted || agent.signal.aborted || timeLeft(agent) <= 0) {
      const text = "The run was interrupted, and this call changed no file. Repeat it if needed.";
      for (const call of group) await tools.skip(call, failure("interrupted", text));
    } else if (recorder.state.waiting) {
      const text = "The run paused for a person before this call.";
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
  for (const shown of (await agent.instructions?.(recorder.state)) ?? []) {
    await recorder.record({ type: "instructions_shown", ...shown });
  }
  await recorder.record({ type: "model_requested", model: model.name, messages: messages.length });

  const began = performance.now();
  const result = await withinBudget(agent, (signal) =>
    model.complete({
      system,
      tools,
      messages,
      cacheKey: agent.runId,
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
  if (kind !== "overflow") return { kind: "failed", reason: "model", detail: message };
  if (canRestart) return beginConversation(agent);

  const detail =
    "The task does not fit the model's context window. Shorten it, use a larger model, or set " +
    "FORGE_MODEL_CONTEXT_TOKENS to the window's true size.";
  return { kind: "stopped", reason: "context", detail };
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
  return remainingMs(agent.budget, spentBy(agent));
}

function spentBy({ spent, recorder }: Agent): Spending {
  return spent ?? recorder.state.spent;
}
