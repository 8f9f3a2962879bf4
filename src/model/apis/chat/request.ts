import type { ModelSettings } from "../../../config/model.js";
import type {
  Image,
  Message,
  ModelReply,
  ModelRequest,
  ToolCall,
  ToolSpec,
} from "../../../domain/model.js";
import { isRecord } from "../../../text/json.js";
import { promptCacheKey, withCacheMarkers } from "../../openai/cache.js";
import { inStrictTurns } from "../../wire/history.js";
import { dataUrlOf } from "../../wire/images.js";

/** Leaves out `temperature` and `top_p`, which newer models refuse. */
export function encodeChatRequest(request: ModelRequest, settings: ModelSettings): object {
  // Many servers refuse the `developer` role.
  const system = { role: "system", content: request.system };
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters: withSomeProperty(parameters) },
  }));
  const messages = inStrictTurns(request.messages).map(encodeMessage);

  return {
    model: settings.name,
    messages: withCacheMarkers([system, ...messages], settings),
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

/** Gemini refuses an object with no properties, and Mistral a tool with no parameters. */
function withSomeProperty(schema: ToolSpec["parameters"]): ToolSpec["parameters"] {
  const hasOne = isRecord(schema.properties) && Object.keys(schema.properties).length > 0;
  return hasOne ? schema : { ...schema, properties: { unused: { type: "string" } } };
}

function encodeContent(text: string, images: readonly Image[] = []): string | object[] {
  const parts = images.map((image) => ({
    type: "image_url",
    image_url: { url: dataUrlOf(image) },
  }));
  return parts.length > 0 ? [{ type: "text", text }, ...parts] : text;
}

function encodeMessage(message: Message): Record<string, unknown> {
  switch (message.role) {
    case "user":
      return { role: "user", content: encodeContent(message.text, message.images) };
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
