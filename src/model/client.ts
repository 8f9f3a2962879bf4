import { LRUCache } from "lru-cache";
import type { ModelSettings } from "../config/model.js";
import type { Model, ModelReply, ModelRequest, ModelResult } from "../domain/model.js";
import { MODEL_APIS } from "./apis/index.js";
import { diagnose } from "./failures.js";
import { contextTokensOf, costOf } from "./prices.js";
import { RETRY_WAITS_MS, withRetries } from "./retry.js";
import { consumptionOf, endsAtLimit } from "./usage.js";
import { checkCalls } from "./wire/calls.js";
import { hasImages, withoutImages } from "./wire/images.js";
import type { Draft, Fault, Transport } from "./wire/model-api.js";
import { holdsCallAsText, withoutReasoning } from "./wire/reply-text.js";

const RUNS_REMEMBERED = 1000;

/** `retryWaitsMs` has one wait for each retry; an empty list means a single try. */
export function createModel(
  settings: ModelSettings,
  retryWaitsMs: readonly number[] = RETRY_WAITS_MS,
): Model {
  const api = MODEL_APIS[settings.api];
  const send = withDeadline(api.connect(settings), settings.timeoutMs);
  /** By cache key, since one run's broken image says nothing of another's. */
  const refusedImages = new LRUCache<string, true>({ max: RUNS_REMEMBERED });

  async function tryOnce(body: object, signal: AbortSignal): Promise<Draft | Fault> {
    const { events, fault } = await send(body, signal);
    if (fault?.kind === "error") return fault;

    // A connection that is lost after the reply's end costs only the usage report.
    const outcome = api.decode(events);
    return fault && outcome.kind === "unfinished" ? fault : outcome;
  }

  /** No API says beforehand whether a model takes images, so its refusal has to. */
  async function tryWithImages(request: ModelRequest, textOnly: object): Promise<Draft | Fault> {
    const { signal, cacheKey } = request;

    const outcome = await tryOnce(api.encode(request, settings), signal);
    if (outcome.kind !== "error") return outcome;

    // llama.cpp and Ollama refuse them with a 500.
    const { cause, message } = api.readError(outcome.body, outcome.status);
    const mayBeImages = cause === "rejected" || outcome.status === 413 || /image/i.test(message);
    if (!mayBeImages || outcome.status === 429) return outcome;

    const second = await tryOnce(textOnly, signal);
    if (second.kind === "draft") refusedImages.set(cacheKey, true);
    return second;
  }

  function takesImages({ cacheKey }: ModelRequest): boolean {
    return settings.images && !refusedImages.has(cacheKey);
  }

  function replyOf(draft: Draft, request: ModelRequest, body: object): ModelReply {
    const received = draft.toWire(checkCalls(draft, []));
    const consumption = consumptionOf(api.readUsage(draft.usage), body, received);
    const cutOff = draft.cutOff || endsAtLimit(consumption.usage, settings);
    const calls = checkCalls({ ...draft, cutOff }, request.messages);
    const payload = draft.toWire(calls);
    const costUsd = costOf(consumption, settings);

    const said = withoutReasoning(draft.text);
    const garbled = calls.length === 0 && (draft.lostCall || holdsCallAsText(said, request.tools));

    return {
      text: garbled ? "" : said,
      ...(garbled && { garbled: said }),
      calls,
      cutOff,
      ...(hasImages(request.messages) && !takesImages(request) && { withoutImages: true }),
      usage: consumption.usage,
      ...(costUsd !== undefined && { costUsd }),
      wire: { api: settings.api, payload },
    };
  }

  async function complete(request: ModelRequest): Promise<ModelResult> {
    const { messages, signal } = request;
    const body = api.encode({ ...request, messages: withoutImages(messages) }, settings);
    const showsImages = hasImages(messages) && takesImages(request);
    const ask = (): Promise<Draft | Fault> =>
      showsImages ? tryWithImages(request, body) : tryOnce(body, signal);

    const outcome = await withRetries(ask, {
      signal,
      onRetry: request.onRetry,
      waitsMs: retryWaitsMs,
      diagnose: (fault) => diagnose(fault, api, settings),
    });

    return outcome.kind === "draft"
      ? { ok: true, reply: replyOf(outcome, request, body) }
      : { ok: false, failure: outcome };
  }

  return { name: settings.name, contextTokens: contextTokensOf(settings), complete };
}

/** An SDK's own timeout stops counting once headers arrive. This one covers the body too. */
function withDeadline(send: Transport, timeoutMs: number): Transport {
  return async (body, signal) => {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);

    try {
      const exchange = await send(body, AbortSignal.any([signal, deadline.signal]));

      // An aborted stream ends without a fault.
      return deadline.signal.aborted ? { ...exchange, fault: { kind: "timeout" } } : exchange;
    } finally {
      clearTimeout(timer);
    }
  };
}
