import {
  type Answer,
  type Content,
  type Conversation,
  type Dialect,
  halves,
  textOf,
} from "./dialect.js";

type Item =
  | { type?: "message"; role: "system" | "user" | "assistant"; content: Content }
  | { type: "reasoning"; id: string; encrypted_content?: string | null }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
  | { type: "function_call_output"; call_id: string; output: Content };

interface ResponsesBody {
  instructions?: string;
  input: Item[];
  tools?: { name: string }[];
}

export const responses: Dialect<ResponsesBody> = {
  read(body) {
    const system = body.instructions ? [body.instructions] : [];
    const messages: Conversation["messages"] = [];

    // One assistant turn is a run of output items.
    function turn(): Conversation["messages"][number] {
      const last = messages.at(-1);
      if (last?.role === "assistant") return last;

      const opened = { role: "assistant" as const, text: "", calls: [] };
      messages.push(opened);
      return opened;
    }

    for (const item of body.input) {
      if (item.type === "reasoning") {
        if (!item.encrypted_content) throw new Error(`Item with id '${item.id}' not found`);
        turn();
      } else if (item.type === "function_call") {
        if (!item.name) throw new Error("a call has no name");
        turn().calls?.push({ id: item.call_id, arguments: item.arguments });
      } else if (item.type === "function_call_output") {
        messages.push({ role: "tool", text: textOf(item.output), callId: item.call_id });
      } else if (item.role === "assistant") {
        turn().text += textOf(item.content);
      } else if (item.role === "user") {
        messages.push({ role: "user", text: textOf(item.content) });
      } else if (item.role === "system") {
        system.push(textOf(item.content));
      } else {
        throw new Error(`unknown input item ${JSON.stringify(item)}`);
      }
    }

    const tools = (body.tools ?? []).map(({ name }) => name);
    return { system: system.join("\n"), tools, messages };
  },

  whole,

  events(answer) {
    const response = whole(answer);
    const itemEvents = outputOf(answer).flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item: { type: item.type, id: item.id } },
      ...halves(item.type === "message" ? answer.text : "").map((delta) => ({
        type: "response.output_text.delta",
        output_index,
        delta,
      })),
      { type: "response.output_item.done", output_index, item },
    ]);

    return [
      {
        type: "response.created",
        response: { ...response, status: "in_progress", output: [], usage: null },
      },
      ...itemEvents,
      { type: answer.cutOff ? "response.incomplete" : "response.completed", response },
    ];
  },
};

function whole(answer: Answer): object {
  return {
    id: `resp_${answer.id}`,
    object: "response",
    model: answer.model,
    status: answer.cutOff ? "incomplete" : "completed",
    error: null,
    incomplete_details: answer.cutOff ? { reason: "max_output_tokens" } : null,
    output: outputOf(answer),
    usage: {
      input_tokens: answer.inputTokens,
      output_tokens: answer.outputTokens,
      total_tokens: answer.inputTokens + answer.outputTokens,
    },
  };
}

function outputOf({ id, text, calls }: Answer): { type: string; id: string }[] {
  const message = {
    type: "message",
    id: `msg_${id}`,
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  };
  const callItems = calls.map(({ id: callId, ...call }) => ({
    type: "function_call",
    id: `fc_${callId}`,
    call_id: callId,
    status: "completed",
    ...call,
  }));

  return text || calls.length === 0 ? [message, ...callItems] : callItems;
}
