import { type Answer, type Content, type Dialect, halves, textOf } from "./dialect.js";

interface ChatBody {
  messages: {
    role: "system" | "user" | "assistant" | "tool";
    content: Content;
    tool_call_id?: string;
    tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  }[];
  tools?: { function: { name: string } }[];
  stream_options?: { include_usage?: boolean };
}

export const chat: Dialect<ChatBody> = {
  read(body) {
    const system = body.messages.filter(({ role }) => role === "system");

    const messages = body.messages.flatMap(({ role, content, tool_calls, tool_call_id }) => {
      if (role === "system") return [];
      if (!["user", "assistant", "tool"].includes(role)) throw new Error(`unknown role ${role}`);
      if (tool_calls?.length === 0) throw new Error("tool_calls must not be an empty array");
      if (tool_calls?.some((call) => !call.function.name)) throw new Error("a call has no name");

      const calls = tool_calls?.map(({ id, function: fn }) => ({ id, arguments: fn.arguments }));
      return [{ role, text: textOf(content), calls, callId: tool_call_id }];
    });

    return {
      system: system.map(({ content }) => textOf(content)).join("\n"),
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      messages,
    };
  },

  whole(answer) {
    const calls = answer.calls.map(({ id, ...fn }) => ({ id, type: "function", function: fn }));
    const message = {
      role: "assistant",
      content: answer.text || null,
      ...(calls.length > 0 && { tool_calls: calls }),
    };

    return {
      ...head(answer, "chat.completion"),
      choices: [{ index: 0, message, finish_reason: finishReason(answer) }],
      usage: usage(answer),
    };
  },

  events(answer, body) {
    const callDeltas = answer.calls.flatMap(({ id, name, arguments: args }, index) => [
      { index, id, type: "function", function: { name, arguments: "" } },
      ...halves(args).map((piece) => ({ index, function: { arguments: piece } })),
    ]);
    const deltas = [
      { role: "assistant" },
      ...halves(answer.text).map((content) => ({ content })),
      ...callDeltas.map((delta) => ({ tool_calls: [delta] })),
    ];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: finishReason(answer) }] },
      ...(body.stream_options?.include_usage ? [{ choices: [], usage: usage(answer) }] : []),
    ];

    const chunkHead = head(answer, "chat.completion.chunk");
    return [...chunks.map((chunk) => ({ ...chunkHead, ...chunk })), "[DONE]"];
  },
};

function head({ id, model }: Answer, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model };
}

function finishReason({ cutOff, calls }: Answer): string {
  if (cutOff) return "length";
  return calls.length > 0 ? "tool_calls" : "stop";
}

function usage({ inputTokens, outputTokens }: Answer): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
}
