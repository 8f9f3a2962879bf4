import type { ModelSettings } from "../../../config/model.js";
import type { Image, Message, ModelReply, ModelRequest, ToolCall } from "../../../domain/model.js";
import { withoutEmptyReplies } from "../../wire/history.js";

/** The API requires a limit. Every model from Claude 4 on takes this one. */
const DEFAULT_MAX_TOKENS = 32_000;
const CACHED = { type: "ephemeral" };

interface Turn {
  role: "user" | "assistant";
  content: unknown[];
}

/** Leaves out `temperature`, `top_p` and `top_k`, which newer models refuse. */
export function encodeMessagesRequest(request: ModelRequest, settings: ModelSettings): object {
  const effort = settings.reasoningEffort;
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: parameters,
  }));

  return {
    model: settings.name,
    max_tokens: settings.maxOutputTokens ?? DEFAULT_MAX_TOKENS,
    tools: tools.length > 0 ? tools : undefined,
    // This marker covers the tools and the prompt, which a repository's runs share.
    system: textBlocks(request.system).map((block) => ({ ...block, cache_control: CACHED })),
    messages: turnsOf(withoutEmptyReplies(request.messages)),
    // This one follows the newest block.
    cache_control: CACHED,
    stream: true,
    ...(effort && { thinking: { type: "adaptive" }, output_config: { effort } }),
  };
}

export function encodeToolUse({ id, name, arguments: args }: ToolCall): object {
  return { type: "tool_use", id: acceptedId(id), name, input: JSON.parse(args) };
}

/** A call that was made over another API may have an id that this one refuses. */
function acceptedId(id: string): string {
  return id.replace(/[^\w-]/g, (character) => `-${Buffer.from(character).toString("hex")}`);
}

/** All results of a reply's calls, and what the user says after them, are one turn. */
function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];

  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const last = turns.at(-1);

    if (last?.role === role) last.content.push(...blocksOf(message));
    else turns.push({ role, content: [...blocksOf(message)] });
  }
  return turns;
}

function blocksOf(message: Message): unknown[] {
  switch (message.role) {
    case "user":
      return [...(message.images ?? []).map(encodeImage), ...textBlocks(message.text)];
    case "assistant":
      return encodeReply(message.reply);
    case "tool": {
      const { callId, text, failed } = message;
      const result = { type: "tool_result", tool_use_id: acceptedId(callId), content: text };
      return [failed ? { ...result, is_error: true } : result];
    }
  }
}

function encodeReply({ wire, text, calls }: ModelReply): unknown[] {
  if (wire?.api === "messages" && Array.isArray(wire.payload)) return wire.payload;
  return [...textBlocks(text), ...calls.map(encodeToolUse)];
}

function encodeImage({ mediaType, bytes }: Image): object {
  const source = { type: "base64", media_type: mediaType, data: bytes.toString("base64") };
  return { type: "image", source };
}

/** A blank block is refused. */
function textBlocks(text: string): object[] {
  return text.trim() === "" ? [] : [{ type: "text", text }];
}
