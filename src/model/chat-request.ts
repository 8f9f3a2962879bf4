import type { ModelSettings } from "../config/model.js";
import { isRecord } from "../core/json.js";
import type { Message, ModelReply, ModelRequest, ToolCall } from "../core/model.js";
import { promptCacheKey, withCacheMarkers } from "./cache.js";

/** Leaves out `temperature` and `top_p`, which newer models refuse. */
export function encodeChatRequest(request: ModelRequest, settings: ModelSettings): object {
  // Many servers refuse the `developer` role.
  const system = { role: "system", content: request.system };
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));

  return {
    model: settings.name,
    messages: withCacheMarkers([system, ...request.messages.map(encodeMessage)], settings),
    // vLLM refuses an empty list.
    tools: tools.length > 0 ? tools : undefined,
    stream: true,
    stream_options: { include_usage: true },
    reasoning_effort: settings.reasoningEffort,
    [settings.maxTokensField]: settings.maxOutputTokens,
    prompt_cache_key: promptCacheKey(request.cacheKey, settings),
  };
}

export function encodeChatCall({ id, name, arguments: args }: ToolCall): object {
  return { id, type: "function", function: { name, arguments: args } };
}

function encodeMessage(message: Message): Record<string, unknown> {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "assistant":
      return encodeReply(message.reply);
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: message.text };
  }
}

function encodeReply({ wire, text, calls }: ModelReply): Record<string, unknown> {
  if (wire?.api === "chat" && isRecord(wire.payload)) return wire.payload;

  return {
    role: "assistant",
    content: text,
    ...(calls.length > 0 && { tool_calls: calls.map(encodeChatCall) }),
  };
}
