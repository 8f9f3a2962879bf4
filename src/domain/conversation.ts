import type { InboxMessage, RunEvent } from "./events.js";
import type { Message, ModelReply, ToolCall, ToolSpec } from "./model.js";
import { describeFeedback } from "./task.js";
import type { ToolResult } from "./tool-result.js";

/** What the model has been sent and has said, since the conversation last began. */
export interface Conversation {
  system: string;
  tools: ToolSpec[];
  messages: Message[];
  /** The size in tokens, as last reported, plus a guess for what was added since. */
  tokens: number;
  /** Calls of the last reply that have no result yet, and whether each had been started. */
  open: Map<string, { call: ToolCall; started: boolean }>;
  /** The replies since a person last spoke, in this conversation and in those before it. */
  turns: Turn[];
  /** The folders' instructions that this conversation holds, by path. */
  instructions: Map<string, string>;
}

export interface Turn {
  reply: ModelReply;
  results: ToolResult[];
  /** Whether the results hold a lesson that the model did not have when it wrote the reply. */
  taught?: boolean;
}

/** Errs on the high side, since code takes more tokens than prose. */
function guessTokens(text: string): number {
  return Math.ceil(text.length / 3.5);
}

export function beginConversation(
  { system, tools, text }: { system: string; tools: ToolSpec[]; text: string },
  earlier: Conversation | undefined,
): Conversation {
  return {
    system,
    tools,
    messages: [{ role: "user", text }],
    tokens: guessTokens(system + JSON.stringify(tools) + text),
    open: new Map(),
    turns: earlier?.turns ?? [],
    instructions: new Map(),
  };
}

/** Messages are only ever appended: caches and reasoning depend on an unchanged prefix. */
export function foldConversation(conversation: Conversation, event: RunEvent): void {
  switch (event.type) {
    case "user_message":
      addUserText(conversation, event.text);
      break;
    case "instructions_shown":
      conversation.instructions.set(event.path, event.text);
      addUserText(conversation, event.text);
      break;
    case "model_replied":
      addReply(conversation, event.reply);
      break;
    case "memory_used": {
      const turn = conversation.turns.at(-1);
      if (turn && event.what.use === "recalled") turn.taught = true;
      break;
    }
    case "tool_started": {
      const open = conversation.open.get(event.callId);
      if (open) open.started = true;
      break;
    }
    case "tool_finished":
      conversation.open.delete(event.callId);
      conversation.turns.at(-1)?.results.push(event.result);
      conversation.messages.push({
        role: "tool",
        callId: event.callId,
        text: event.result.text,
        failed: event.result.status === "error",
      });
      conversation.tokens += guessTokens(event.result.text);
      break;
  }
}

export function addUserText(conversation: Conversation, text: string): void {
  conversation.messages.push({ role: "user", text });
  conversation.tokens += guessTokens(text);
}

function addReply(conversation: Conversation, reply: ModelReply): void {
  conversation.messages.push({ role: "assistant", reply });
  conversation.open = new Map(reply.calls.map((call) => [call.id, { call, started: false }]));
  conversation.turns.push({ reply, results: [] });

  // Some servers cut an overlong prompt silently and report the cut size, so never count down.
  const guessed = guessTokens(reply.text + reply.calls.map((call) => call.arguments).join(""));
  const reported = reply.usage.inputTokens + reply.usage.outputTokens;
  conversation.tokens =
    reported > conversation.tokens / 2 ? reported : conversation.tokens + guessed;
}

/** How a person's message reads to the model. */
export function describeMessage({ kind, author, text, feedback = [] }: InboxMessage): string {
  const lead = {
    instruction: `${author}, a maintainer, adds to the task. Do this too:`,
    approve: `${author}, a maintainer, approved what you showed. Go on.`,
    reject: `${author}, a maintainer, rejected what you showed. Change course, or stop and say why.`,
    answer: `${author}, a maintainer, answers:`,
  }[kind];

  const words = text || (kind === "instruction" ? "Address the review feedback." : "");
  return [lead, words, ...feedback.map(describeFeedback)].filter(Boolean).join("\n\n");
}
