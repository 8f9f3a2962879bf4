import { type Answer, type Conversation, type Dialect, halves, textOf } from "./dialect.js";

type Block =
  | { type: "text"; text: string }
  | { type: "image" | "redacted_thinking" }
  | { type: "thinking"; signature?: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: string };

interface MessagesBody {
  max_tokens?: number;
  system?: { text: string }[];
  messages: { role: "user" | "assistant"; content: Block[] }[];
  tools?: { name: string }[];
}

export const messagesApi: Dialect<MessagesBody> = {
  read(body) {
    if (!body.max_tokens) throw new Error("max_tokens: Field required");
    for (const block of body.messages.flatMap(({ content }) => content)) checkBlock(block);

    return {
      system: textOf(body.system),
      tools: (body.tools ?? []).map(({ name }) => name),
      messages: body.messages.flatMap(({ role, content }) =>
        role === "assistant" ? readReply(content) : readUserTurn(content),
      ),
    };
  },

  whole: (answer) => ({
    ...head(answer),
    content: [
      ...(answer.text ? [{ type: "text", text: answer.text }] : []),
      ...answer.calls.map((call) => ({ ...toolUse(call), input: JSON.parse(call.arguments) })),
    ],
    stop_reason: stopReason(answer),
    usage: { input_tokens: answer.inputTokens, output_tokens: answer.outputTokens },
  }),

  events(answer) {
    const said = {
      block: { type: "text", text: "" },
      deltas: halves(answer.text).map((text) => ({ type: "text_delta", text })),
    };
    const calls = answer.calls.map((call) => ({
      block: toolUse(call),
      deltas: halves(call.arguments).map((it) => ({ type: "input_json_delta", partial_json: it })),
    }));
    const usage = { input_tokens: answer.inputTokens, output_tokens: 1 };

    return [
      { type: "message_start", message: { ...head(answer), content: [], usage } },
      { type: "ping" },
      ...[...(answer.text ? [said] : []), ...calls].flatMap(({ block, deltas }, index) => [
        { type: "content_block_start", index, content_block: block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: stopReason(answer) },
        usage: { output_tokens: answer.outputTokens },
      },
      { type: "message_stop" },
    ];
  },
};

function checkBlock(block: Block): void {
  if (block.type === "text" && !block.text.trim()) throw new Error("text blocks must be non-empty");
  if (block.type === "thinking" && !block.signature) throw new Error("thinking needs a signature");
  if (block.type === "tool_use" && !/^[\w-]+$/.test(block.id)) throw new Error("bad tool_use.id");
}

function readReply(content: Block[]): Conversation["messages"] {
  const calls = content.flatMap((block) =>
    block.type === "tool_use" ? [{ id: block.id, arguments: JSON.stringify(block.input) }] : [],
  );
  const text = textOf(content.filter((block) => block.type === "text"));
  return [{ role: "assistant", text, calls }];
}

function readUserTurn(content: Block[]): Conversation["messages"] {
  return content.flatMap((block): Conversation["messages"] => {
    if (block.type === "text") return [{ role: "user", text: block.text }];
    if (block.type !== "tool_result") return [];
    return [{ role: "tool", text: block.content, callId: block.tool_use_id }];
  });
}

function head({ id, model }: Answer): object {
  return { id: `msg_${id}`, type: "message", role: "assistant", model };
}

function toolUse({ id, name }: Answer["calls"][number]): object {
  return { type: "tool_use", id, name, input: {} };
}

function stopReason({ cutOff, calls }: Answer): string {
  if (cutOff) return "max_tokens";
  return calls.length > 0 ? "tool_use" : "end_turn";
}
