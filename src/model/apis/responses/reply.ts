import { z } from "zod";
import type { ToolCall } from "../../../domain/model.js";
import { isRecord } from "../../../text/json.js";
import { argumentsSchema } from "../../wire/calls.js";
import type { Draft, Fault, RawCall } from "../../wire/model-api.js";
import { encodeResponsesCall } from "./request.js";

const text = z.string().nullish();

const itemSchema = z.looseObject({
  type: z.string(),
  id: text,
  call_id: text,
  name: text,
  encrypted_content: text,
  content: z.array(z.looseObject({ text, refusal: text })).nullish(),
});
type Item = z.infer<typeof itemSchema>;

const responseSchema = z.object({
  status: text,
  output: z.array(itemSchema).nullish(),
  incomplete_details: z.object({ reason: text }).nullish(),
  error: z.unknown().optional(),
  usage: z.unknown().optional(),
});

const FINAL_EVENTS: unknown[] = ["response.completed", "response.incomplete", "response.failed"];

/** Reads only finished items and the final response: the deltas add nothing to them. */
export function decodeResponsesReply(events: readonly unknown[]): Draft | Fault {
  if (!events.every(isRecord)) return { kind: "unreadable" };

  const errorEvent = events.find(({ type }) => type === "error");
  if (errorEvent) return { kind: "error", body: errorEvent };

  const finalEvent = events.find(({ type }) => FINAL_EVENTS.includes(type));
  const final = finalEvent?.response ?? events.find((event) => "output" in event);
  if (!final) return { kind: events.every(({ type }) => type) ? "unfinished" : "unreadable" };

  const doneEvents = events.filter(({ type }) => type === "response.output_item.done");
  const streamed = z.array(itemSchema).safeParse(doneEvents.map(({ item }) => item)).data;
  const response = responseSchema.safeParse(final).data;
  if (!response || !streamed) return { kind: "unreadable" };

  const status =
    response.status ??
    String(finalEvent?.type ?? "completed")
      .split(".")
      .at(-1);
  if (response.error) return { kind: "error", body: response.error };
  if (status !== "completed" && status !== "incomplete") return { kind: "unfinished" };
  if (response.incomplete_details?.reason === "content_filter") return { kind: "filtered" };

  const items = mergeItems(streamed, response.output ?? []);
  return {
    kind: "draft",
    text: textOf(items),
    calls: items.filter(isCall).map(rawCallOf),
    cutOff: status === "incomplete",
    usage: response.usage,
    toWire: (calls) => replayable(withCalls(items, calls)),
  };
}

/** Either list can be missing, and Azure may encrypt reasoning only in the final one. */
function mergeItems(streamed: Item[], final: Item[]): Item[] {
  const items = streamed.length >= final.length ? streamed : final;

  return items.map((item) => {
    if (item.type !== "reasoning" || item.encrypted_content) return item;

    const twin = [...streamed, ...final].find(
      (each) => each.id === item.id && each.encrypted_content,
    );
    return { ...item, encrypted_content: twin?.encrypted_content };
  });
}

function textOf(items: Item[]): string {
  return items
    .filter(({ type }) => type === "message")
    .map(({ content }) => (content ?? []).map((part) => part.text ?? part.refusal).join(""))
    .filter(Boolean)
    .join("\n\n");
}

function isCall({ type }: Item): boolean {
  return type === "function_call";
}

function rawCallOf(item: Item): RawCall {
  const args = argumentsSchema.parse(item.arguments);
  return { id: item.call_id ?? "", name: item.name ?? "", arguments: args };
}

function withCalls(items: Item[], calls: readonly ToolCall[]): Item[] {
  const remaining = [...calls];

  return items.map((item) => {
    const call = isCall(item) ? remaining.shift() : undefined;
    return call ? { ...item, ...encodeResponsesCall(call) } : item;
  });
}

/**
 * Reasoning is refused as input when it is not encrypted, or when nothing follows it. Once some is
 * left out, the other items lose their ids, by which the provider would ask for it.
 */
function replayable(items: Item[]): object[] {
  const lastAction = items.findLastIndex(({ type }) => type !== "reasoning");
  const kept = items
    .slice(0, lastAction + 1)
    .filter((item) => item.type !== "reasoning" || item.encrypted_content);

  if (kept.length === lastAction + 1) return kept;
  return kept.filter(({ type }) => type !== "reasoning").map(({ id: _id, ...item }) => item);
}
