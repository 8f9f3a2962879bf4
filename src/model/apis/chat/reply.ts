import { z } from "zod";
import { withoutNulls } from "../../../text/json.js";
import type { Draft, Fault } from "../../wire/model-api.js";
import { type Delta, deltaSchema, joinCalls, joinReasoning, joinText } from "./deltas.js";
import { encodeChatCall } from "./request.js";

const choiceSchema = z.object({
  delta: deltaSchema.nullish(),
  message: deltaSchema.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});

const chunksSchema = z.array(
  z.object({ choices: z.array(choiceSchema).nullish(), usage: z.unknown().optional() }),
);

type Finish = "whole" | "cut_off" | "lost_call" | "filtered" | "broke_off";

/** Beyond OpenAI's own, these are Gemini's, Mistral's, OpenRouter's, DeepSeek's and vLLM's. */
const FINISH_REASONS: [RegExp, Finish][] = [
  [/^(stop|tool_calls|function_call|end_turn)$/i, "whole"],
  [/length|max_tokens/i, "cut_off"],
  [/^function_call_filter|malformed|unexpected_tool_call/i, "lost_call"],
  [/^content_filter|safety|recitation|prohibited|blocklist/i, "filtered"],
  [/^(error|abort|insufficient_system_resource)/i, "broke_off"],
];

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
  const reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? "";
  const finish = FINISH_REASONS.find(([words]) => words.test(reason))?.[1];
  if ((!reason && !whole) || finish === "broke_off") return { kind: "unfinished" };
  if (finish === "filtered") return { kind: "filtered" };

  const content = whole ? readWhole(whole) : readDeltas(deltas, joinReasoning(deltas));
  const isEmpty = content.text.trim() === "" && content.calls.length === 0;
  if (reason && !finish && isEmpty) return { kind: "unfinished" };

  return {
    kind: "draft",
    ...content,
    cutOff: finish === "cut_off",
    lostCall: finish === "lost_call",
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
