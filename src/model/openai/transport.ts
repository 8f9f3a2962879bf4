import { Readable } from "node:stream";
import OpenAI, { APIError } from "openai";
import { Stream } from "openai/streaming";
import type { ModelSettings } from "../../config/model.js";
import { isRecord, parseJson } from "../../text/json.js";
import { collectExchange } from "../wire/exchange.js";
import { createFetch } from "../wire/http.js";
import type { Fault, Transport } from "../wire/model-api.js";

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

export function createTransport(path: string, settings: ModelSettings): Transport {
  const { baseUrl, apiKey } = settings;
  const client = new Client({
    baseURL: baseUrl,
    // The client insists on a key. The real one is added with the other headers.
    apiKey: "unused",
    fetch: createFetch(settings, apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
    timeout: settings.timeoutMs,
    // Its own retries cannot be aborted, wait without limit, and repeat quota errors.
    maxRetries: 0,
    logLevel: "off",
  });

  return (body, signal) =>
    collectExchange(async () => {
      const response = await client.post(path, { body, signal }).asResponse();
      return eventsOf(response, client);
    }, faultOf);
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

function faultOf(error: unknown): Fault | undefined {
  if (error instanceof APIError && error.error !== undefined) {
    return { kind: "error", body: error.error, status: error.status, headers: error.headers };
  }
  return undefined;
}
