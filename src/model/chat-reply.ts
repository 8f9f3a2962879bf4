import { z } from "zod";
import { withoutNulls } from "../core/json.js";
import { type Delta, deltaSchema, joinCalls, joinReasoning, joinText } from "./chat-deltas.js";
import { encodeChatCall } from "./chat-request.js";
import type { Draft, Fault } from "./protocol.js";

const choiceSchema = z.object({
  delta: deltaSchema.nullish(),
  message: deltaSchema.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});

const chunksSchema = z.array(
  z.object({ choices: z.array(choiceSchema).nullish(), usage: z.unknown().optional() }),
);

/** Finish reasons for a failure on the provider's side: OpenRouter's and DeepSeek's. */
const BROKE_OFF = ["error", "insufficient_system_resource"];

export function decodeChatReply(events: readonly unknown[]): Draft | Fault {
  const chunks = chunksSchema.safeParse(events).data;
  if (!chunks) return { kind: "unreadable" };
  if (chunks.length > 0 && !chunks.some((chunk) => chunk.choices)) return { kind: "unreadable" };

  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const error = choices.find((choice) => choice.error)?.error;
  if (error) return { kind: "error", body: error };

  const deltas = choices.flatMap(({ delta }) => (delta ? [delta] : []));
  const whole = deltas.length === 0 ? choices.at(-1)?.message : undefined;

  // A stream can close at any point without an error. Only a finish reason proves it whole.
  const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? "";
  if ((!finish && !whole) || BROKE_OFF.includes(finish)) return { kind: "unfinished" };
  if (finish === "content_filter") return { kind: "filtered" };

  return {
    kind: "draft",
    ...(whole ? readWhole(whole) : readDeltas(deltas, joinReasoning(deltas))),
    cutOff: finish === "length",
    usage: chunks.findLast((chunk) => chunk.usage)?.usage,
  };
}

type Content = Pick<Draft, "text" | "calls" | "toWire">;

/** A whole message keeps all of its fields, and each of its calls stands alone. */
function readWhole({ tool_calls, content, refusal, ...fields }: Delta): Content {
  const calls = tool_calls?.map((call, index) => ({ ...call, index }));
  return readDeltas([{ content, refusal, tool_calls: calls }], withoutNulls(fields));
}

function readDeltas(deltas: readonly Delta[], otherFields: Record<string, unknown>): Content {
  const text = joinText(deltas);
  const rawCalls = joinCalls(deltas.flatMap((delta) => delta.tool_calls ?? []));

  return {
    text,
    calls: rawCalls,
    toWire: (calls) => ({
      ...otherFields,
      role: "assistant",
      // Always a plain string: some servers refuse null, and some a list of parts.
      content: text,
      ...(calls.length > 0 && {
        tool_calls: calls.map((call, index) =>
          withoutNulls({ ...encodeChatCall(call), extra_content: rawCalls[index]?.extraContent }),
        ),
      }),
    }),
  };
}
