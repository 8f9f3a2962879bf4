import { Readable } from "node:stream";
import OpenAI, { APIError, type ClientOptions } from "openai";
import { Stream } from "openai/streaming";
import { Agent, fetch } from "undici";
import type { ModelSettings } from "../config/model.js";
import { codeOf } from "../core/errors.js";
import { isRecord, parseJson } from "../core/json.js";
import type { Fault } from "./protocol.js";

/** What arrived, and what ended it if it did not end well. */
export interface Exchange {
  events: unknown[];
  fault?: Fault;
}

export type Transport = (path: string, body: object, signal: AbortSignal) => Promise<Exchange>;

/** The stock client loses an error body that is an array or has no `error` key. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    json: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, json ?? { message: text }, text, headers);
  }
}

/** Sends one request under the deadline, with no retries. */
export function createTransport(settings: ModelSettings): Transport {
  const client = new Client({
    baseURL: settings.baseUrl,
    // The client insists on a key. The real one is added with the other headers.
    apiKey: "unused",
    fetch: createFetch(settings.apiKey),
    timeout: settings.timeoutMs,
    // Its own retries cannot be aborted, wait without limit, and repeat quota errors.
    maxRetries: 0,
    logLevel: "off",
  });

  return async (path, body, runSignal) => {
    // The client's timeout stops counting once headers arrive. This one covers the body too.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), settings.timeoutMs);
    const signal = AbortSignal.any([runSignal, deadline.signal]);
    const exchange: Exchange = { events: [] };

    try {
      const response = await client.post(path, { body, signal }).asResponse();
      for await (const event of eventsOf(response, client)) exchange.events.push(event);
    } catch (error) {
      exchange.fault = faultOf(error);
    } finally {
      clearTimeout(timer);
    }

    // An aborted stream ends without throwing.
    return deadline.signal.aborted ? { ...exchange, fault: { kind: "timeout" } } : exchange;
  };
}

function createFetch(apiKey: string | undefined): ClientOptions["fetch"] {
  // Node's fetch gives up after five silent minutes, however long the deadline is.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

  // These replace the client's headers, to which it adds whatever it finds in `process.env`.
  const headers = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "user-agent": "forge",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };

  return (url, { method, body, signal } = {}) =>
    fetch(String(url), { method, body: String(body), signal, headers, dispatcher });
}

async function* eventsOf(response: Response, client: OpenAI): AsyncGenerator<unknown> {
  const streamOf = (source: Response): Stream<unknown> =>
    Stream.fromSSEResponse(source, new AbortController(), client);

  if (response.headers.get("content-type")?.includes("text/event-stream")) {
    return yield* streamOf(response);
  }

  // Some servers ignore `stream`, and some stream under another content type.
  const text = await response.text();
  const whole = parseJson(text);
  if (whole === undefined && /^data:/m.test(text)) {
    const lines = text.split(/^/m).map((line) => Buffer.from(line));
    return yield* streamOf(new Response(Readable.from(lines)));
  }

  const first: unknown = Array.isArray(whole) ? whole[0] : whole;
  if (isRecord(first) && first.error) {
    throw new APIError(undefined, first, undefined, response.headers);
  }
  if (text) yield whole;
}

function faultOf(error: unknown): Fault {
  if (error instanceof APIError && error.error !== undefined) {
    return { kind: "error", body: error.error, status: error.status, headers: error.headers };
  }
  // An event that is not JSON: the stream was cut inside it.
  if (error instanceof SyntaxError) return { kind: "unfinished" };

  return { kind: "connection", code: systemCodeOf(error) };
}

function systemCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return systemCodeOf(error.cause) ?? (error instanceof APIError ? undefined : codeOf(error));
}
