import type { ModelSettings } from "../../../config/model.js";
import type { Image, Message, ModelReply, ModelRequest, ToolCall } from "../../../domain/model.js";
import { promptCacheKey } from "../../openai/cache.js";
import { inStrictTurns } from "../../wire/history.js";
import { dataUrlOf } from "../../wire/images.js";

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
    input: inStrictTurns(request.messages).flatMap(encodeMessage),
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

function encodeContent(text: string, images: readonly Image[] = []): string | object[] {
  const parts = images.map((image) => ({
    type: "input_image",
    image_url: dataUrlOf(image),
    detail: "auto",
  }));
  return parts.length > 0 ? [{ type: "input_text", text }, ...parts] : text;
}

function encodeMessage(message: Message): unknown[] {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: encodeContent(message.text, message.images) }];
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
