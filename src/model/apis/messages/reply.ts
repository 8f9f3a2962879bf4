import { z } from "zod";
import type { ToolCall } from "../../../domain/model.js";
import { withoutNulls } from "../../../text/json.js";
import type { Draft, Fault, RawCall } from "../../wire/model-api.js";
import { encodeToolUse } from "./request.js";

const piece = z.string().nullish();
const usageSchema = z.record(z.string(), z.unknown()).nullish();

const blockSchema = z.looseObject({
  type: z.string(),
  text: piece,
  thinking: piece,
  signature: piece,
  id: piece,
  name: piece,
  input: z.unknown().optional(),
});
type Block = z.infer<typeof blockSchema>;

const deltaSchema = z.object({
  text: piece,
  thinking: piece,
  signature: piece,
  partial_json: piece,
  stop_reason: piece,
});

/** An event of a stream, or a whole message. */
const eventSchema = z.object({
  type: z.string(),
  index: z.number().optional(),
  message: z.object({ usage: usageSchema }).optional(),
  content_block: blockSchema.optional(),
  delta: deltaSchema.optional(),
  content: z.array(blockSchema).optional(),
  stop_reason: piece,
  usage: usageSchema,
});
type Event = z.infer<typeof eventSchema>;

/** A block, and a call's arguments as the text that they came as. */
interface Part {
  block: Block;
  json: string;
}

const CUT_OFF = ["max_tokens", "model_context_window_exceeded", "pause_turn"];

export function decodeMessagesReply(raw: readonly unknown[]): Draft | Fault {
  const events = z.array(eventSchema).safeParse(raw).data;
  if (!events) return { kind: "unreadable" };

  const errorAt = events.findIndex(({ type }) => type === "error");
  if (errorAt >= 0) return { kind: "error", body: raw[errorAt] };

  // A stream can close at any point without an error. Only a stop reason proves it whole.
  const stop = events.map((it) => it.stop_reason ?? it.delta?.stop_reason).findLast(Boolean);
  if (!stop) return { kind: "unfinished" };
  if (stop === "refusal") return { kind: "filtered" };

  const parts = partsOf(events);
  const blocks = parts.map(({ block }) => block);

  // The last report's counts are totals, and what it leaves out or sets to null has not changed.
  const reports = events.map(({ message, usage }) => withoutNulls(message?.usage ?? usage ?? {}));

  return {
    kind: "draft",
    text: blocks.map(({ type, text }) => (type === "text" ? text : "")).join(""),
    calls: parts.filter(({ block }) => block.type === "tool_use").map(rawCallOf),
    cutOff: CUT_OFF.includes(stop),
    lostCall: stop === "schema_enforcement_failed",
    usage: Object.assign({}, ...reports),
    toWire: (calls) => withCalls(blocks.filter(isReplayable), calls),
  };
}

function partsOf(events: readonly Event[]): Part[] {
  const whole = events.find(({ type }) => type === "message")?.content;
  if (whole) return whole.map((block) => ({ block, json: "" }));

  const parts = new Map<number | undefined, Part>();

  for (const { index, content_block: block, delta } of events) {
    if (block) parts.set(index, { block, json: "" });

    const part = parts.get(index);
    if (!part || !delta) continue;

    part.json += delta.partial_json ?? "";
    for (const field of ["text", "thinking", "signature"] as const) {
      if (delta[field]) part.block[field] = (part.block[field] ?? "") + delta[field];
    }
  }
  return [...parts.values()];
}

function rawCallOf({ block: { id, name, input }, json }: Part): RawCall {
  return { id: id ?? "", name: name ?? "", arguments: json || JSON.stringify(input ?? {}) };
}

/** The API refuses blank text, and thinking that was cut off before its signature. */
function isReplayable({ type, text, signature }: Block): boolean {
  if (type === "text") return Boolean(text?.trim());
  return type !== "thinking" || Boolean(signature);
}

function withCalls(blocks: readonly Block[], calls: readonly ToolCall[]): object[] {
  const remaining = [...calls];

  return blocks.map((block) => {
    const call = block.type === "tool_use" ? remaining.shift() : undefined;
    return call ? { ...block, ...encodeToolUse(call) } : block;
  });
}
