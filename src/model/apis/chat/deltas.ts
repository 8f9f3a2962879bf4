import { z } from "zod";
import { isRecord, parseJson, withoutNulls } from "../../../text/json.js";
import { argumentsSchema } from "../../wire/calls.js";
import type { RawCall } from "../../wire/model-api.js";

const piece = z.string().nullish();
const record = z.record(z.string(), z.unknown());

const callDeltaSchema = z.object({
  index: z.number().nullish(),
  id: z.coerce.string().nullish(),
  function: z.object({ name: piece, arguments: argumentsSchema }).nullish(),
  extra_content: record.nullish(),
});
type CallDelta = z.infer<typeof callDeltaSchema>;

const detailSchema = z.looseObject({
  type: piece,
  id: piece,
  index: z.number().nullish(),
  text: piece,
  summary: piece,
  signature: piece,
});
type Detail = z.infer<typeof detailSchema>;

/** A piece of a streamed message. A whole message has the same shape. */
export const deltaSchema = z.looseObject({
  content: z.union([piece, z.array(z.object({ text: piece }))]).optional(),
  refusal: piece,
  reasoning_content: piece,
  reasoning: piece,
  reasoning_details: z.array(detailSchema).nullish(),
  extra_content: record.nullish(),
  tool_calls: z.array(callDeltaSchema).nullish(),
});
export type Delta = z.infer<typeof deltaSchema>;

interface ChatCall extends RawCall {
  index?: number | null;
  /** Holds Gemini's thought signature. */
  extraContent?: Record<string, unknown>;
}

export function joinText(deltas: readonly Delta[]): string {
  const pieces = deltas.flatMap(({ content, refusal }) => [
    ...(Array.isArray(content) ? content.map((part) => part.text) : [content]),
    refusal,
  ]);
  return pieces.join("");
}

/** Reasoning goes back under the name that it came with, or the next request may be refused. */
export function joinReasoning(deltas: readonly Delta[]): Record<string, unknown> {
  function join(field: "reasoning_content" | "reasoning"): string | undefined {
    const pieces = deltas.flatMap((delta) => delta[field] ?? []);
    return pieces.length > 0 ? pieces.join("") : undefined;
  }

  const details = joinDetails(deltas.flatMap((delta) => delta.reasoning_details ?? []));

  return withoutNulls({
    reasoning_content: join("reasoning_content"),
    reasoning: join("reasoning"),
    reasoning_details: details.length > 0 ? details : undefined,
    extra_content: deltas.findLast((delta) => delta.extra_content)?.extra_content,
  });
}

/** OpenRouter streams one entry's text in pieces, and its signature last. */
function joinDetails(pieces: readonly Detail[]): Detail[] {
  const details: Detail[] = [];

  for (const next of pieces) {
    const last = details.at(-1);
    const field = next.type === "reasoning.summary" ? "summary" : "text";

    if (last && continuesDetail(last, next)) {
      Object.assign(last, withoutNulls(next), { [field]: [last[field], next[field]].join("") });
    } else {
      details.push({ ...next });
    }
  }
  return details;
}

function continuesDetail(last: Detail, next: Detail): boolean {
  const isText = next.type === "reasoning.text" || next.type === "reasoning.summary";
  const sameId = !next.id || !last.id || next.id === last.id;

  return (
    isText && next.type === last.type && next.index === last.index && sameId && !last.signature
  );
}

export function joinCalls(deltas: readonly CallDelta[]): ChatCall[] {
  const calls: ChatCall[] = [];

  for (const delta of deltas) {
    let call = callContinuedBy(delta, calls);
    if (!call) {
      call = { index: delta.index, id: "", name: "", arguments: "" };
      calls.push(call);
    }

    call.id ||= delta.id ?? "";
    call.name ||= delta.function?.name ?? "";
    call.arguments += delta.function?.arguments ?? "";
    if (delta.extra_content) call.extraContent = { ...call.extraContent, ...delta.extra_content };
  }
  return calls;
}

/** Gemini leaves out `index` or gives every call the same one, so it cannot decide alone. */
function callContinuedBy(delta: CallDelta, calls: readonly ChatCall[]): ChatCall | undefined {
  const indexed = typeof delta.index === "number";
  const call = indexed
    ? calls.findLast(({ index }) => index === delta.index)
    : (calls.findLast(({ id }) => id && id === delta.id) ?? calls.at(-1));

  // Only a second name can start a second call. But some servers repeat it with every piece.
  if (!call?.name || !delta.function?.name) return call;
  if (delta.id && delta.id !== call.id) return undefined;

  const args = delta.function.arguments;
  const couldStart = args.startsWith("{") || (!indexed && args === "");
  return couldStart && isComplete(call.arguments) ? undefined : call;
}

function isComplete(args: string): boolean {
  return args.endsWith("}") && isRecord(parseJson(args));
}
