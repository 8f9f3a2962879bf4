import type { ModelSettings } from "../config/model.js";
import type { Model, ModelReply, ModelRequest, ModelResult } from "../core/model.js";
import { checkCalls } from "./calls.js";
import { decodeChatReply } from "./chat-reply.js";
import { encodeChatRequest } from "./chat-request.js";
import { diagnose } from "./failures.js";
import { contextTokensOf, costOf } from "./prices.js";
import type { Draft, Fault, Protocol } from "./protocol.js";
import { decodeResponsesReply } from "./responses-reply.js";
import { encodeResponsesRequest } from "./responses-request.js";
import { RETRY_WAITS_MS, withRetries } from "./retry.js";
import { createTransport } from "./transport.js";
import { endsAtLimit, readUsage } from "./usage.js";

const PROTOCOLS: Record<ModelSettings["api"], Protocol> = {
  chat: { path: "/chat/completions", encode: encodeChatRequest, decode: decodeChatReply },
  responses: { path: "/responses", encode: encodeResponsesRequest, decode: decodeResponsesReply },
};

/** `retryWaitsMs` has one wait for each retry; an empty list means a single try. */
export function createModel(
  settings: ModelSettings,
  retryWaitsMs: readonly number[] = RETRY_WAITS_MS,
): Model {
  const protocol = PROTOCOLS[settings.api];
  const send = createTransport(settings);

  async function attempt(body: object, signal: AbortSignal): Promise<Draft | Fault> {
    const { events, fault } = await send(protocol.path, body, signal);
    if (fault?.kind === "error") return fault;

    // A connection that is lost after the reply's end costs only the usage report.
    const outcome = protocol.decode(events);
    return fault && outcome.kind === "unfinished" ? fault : outcome;
  }

  function replyOf(draft: Draft, request: ModelRequest, body: object): ModelReply {
    const consumption = readUsage(draft.usage, body, draft.toWire(draft.calls));
    const cutOff = draft.cutOff || endsAtLimit(consumption.usage, settings);
    const calls = checkCalls({ ...draft, cutOff }, request.messages);
    const payload = draft.toWire(calls);
    const costUsd = costOf(consumption, settings);

    return {
      text: draft.text,
      calls,
      cutOff,
      usage: consumption.usage,
      ...(costUsd !== undefined && { costUsd }),
      wire: { api: settings.api, payload },
    };
  }

  async function complete(request: ModelRequest): Promise<ModelResult> {
    const body = protocol.encode(request, settings);

    const outcome = await withRetries(() => attempt(body, request.signal), {
      signal: request.signal,
      onRetry: request.onRetry,
      waitsMs: retryWaitsMs,
      diagnose: (fault) => diagnose(fault, settings),
    });

    return outcome.kind === "draft"
      ? { ok: true, reply: replyOf(outcome, request, body) }
      : { ok: false, failure: outcome };
  }

  return { name: settings.name, contextTokens: contextTokensOf(settings), complete };
}
