// Shapes a conversation so that the strictest provider accepts it. Each message's form depends only
// on the messages up to the next reply, so what was sent once is sent again unchanged.
import type { Message, ModelReply } from "../../domain/model.js";
import { paragraphs } from "../../text/words.js";

const NO_REPLY = "(no reply)";
const HANDOVER = "[End of the tool's result. The user goes on:]";
const FALSE_HANDOVER = "[The tool's result goes on:]";

const ACKNOWLEDGEMENT: ModelReply = {
  text: "I have read the results.",
  calls: [],
  cutOff: false,
  usage: { inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
};

/** Mistral and Anthropic refuse an assistant's message that holds nothing. */
export function withoutEmptyReplies(messages: readonly Message[]): Message[] {
  return messages.map((message) => {
    if (message.role !== "assistant") return message;

    const { reply } = message;
    if (reply.calls.length > 0 || reply.text.trim() !== "") return message;

    const text = reply.garbled?.trim() || NO_REPLY;
    return { role: "assistant", reply: { ...reply, text, wire: undefined } };
  });
}

/**
 * Mistral, and many local chat templates, let the user speak only first or after the assistant.
 * So the user's words join the message before them.
 */
export function inStrictTurns(messages: readonly Message[]): Message[] {
  const turns: Message[] = [];

  for (const message of withoutEmptyReplies(messages)) {
    const last = turns.at(-1);

    if (message.role === "tool") {
      // Or a file or a command could speak as the user.
      turns.push({ ...message, text: message.text.replaceAll(HANDOVER, FALSE_HANDOVER) });
    } else if (message.role === "assistant" || !last || last.role === "assistant") {
      turns.push({ ...message });
    } else if (last.role === "user") {
      last.text = paragraphs(last.text, message.text);
      last.images = [...(last.images ?? []), ...(message.images ?? [])];
    } else if (message.images?.length) {
      // A tool's result cannot hold an image.
      turns.push({ role: "assistant", reply: ACKNOWLEDGEMENT }, { ...message });
    } else {
      last.text = paragraphs(last.text, !last.text.includes(HANDOVER) && HANDOVER, message.text);
    }
  }
  return turns;
}
