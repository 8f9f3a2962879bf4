import type { ModelSettings } from "../config/model.js";
import type { Message, ModelReply, ModelRequest, ToolCall } from "../core/model.js";
import { promptCacheKey } from "./cache.js";

export function encodeResponsesRequest(request: ModelRequest, settings: ModelSettings): object {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    parameters,
    // Strict is the default here, and makes a model fill optional fields with zeros and blanks.
    strict: false,
  }));

  return {
    model: settings.name,
    instructions: request.system,
    input: request.messages.flatMap(encodeMessage),
    tools: tools.length > 0 ? tools : undefined,
    stream: true,
    // The provider keeps nothing, so reasoning has to travel with the history.
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: settings.reasoningEffort && { effort: settings.reasoningEffort },
    max_output_tokens: settings.maxOutputTokens,
    prompt_cache_key: promptCacheKey(request.cacheKey, settings),
  };
}

export function encodeResponsesCall({ id, name, arguments: args }: ToolCall): object {
  return { type: "function_call", call_id: id, name, arguments: args };
}

function encodeMessage(message: Message): unknown[] {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: message.text }];
    case "assistant":
      return encodeReply(message.reply);
    case "tool":
      return [{ type: "function_call_output", call_id: message.callId, output: message.text }];
  }
}

function encodeReply({ wire, text, calls }: ModelReply): unknown[] {
  if (wire?.api === "responses" && Array.isArray(wire.payload)) return wire.payload;

  // llama.cpp refuses an assistant's message that has no type.
  const said = text ? [{ type: "message", role: "assistant", content: text }] : [];
  return [...said, ...calls.map(encodeResponsesCall)];
}
