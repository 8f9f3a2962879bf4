import Anthropic, { APIError } from "@anthropic-ai/sdk";
import { Stream } from "@anthropic-ai/sdk/streaming";
import type { ModelSettings } from "../../../config/model.js";
import { parseJson } from "../../../text/json.js";
import { collectExchange } from "../../wire/exchange.js";
import type { Fetch } from "../../wire/http.js";
import type { Fault, Transport } from "../../wire/model-api.js";

export function createTransport(settings: ModelSettings, fetch: Fetch): Transport {
  const client = new Anthropic({
    baseURL: settings.baseUrl,
    // Without a key, the client looks for credentials on the machine. `fetch` adds the real one.
    apiKey: "unused",
    fetch,
    timeout: settings.timeoutMs,
    // Retries and deadlines are the same for every API, and are not the client's.
    maxRetries: 0,
    streamIdleTimeout: null,
    logLevel: "off",
    openTelemetry: false,
  });

  return (body, signal) =>
    collectExchange(async () => {
      const response = await client.post("/v1/messages", { body, signal }).asResponse();
      return eventsOf(response, client);
    }, faultOf);
}

async function* eventsOf(response: Response, client: Anthropic): AsyncGenerator<unknown> {
  if (response.headers.get("content-type")?.includes("text/event-stream")) {
    return yield* Stream.fromSSEResponse(response, new AbortController(), client);
  }

  // Some gateways ignore `stream`.
  const text = await response.text();
  if (text) yield parseJson(text);
}

function faultOf(error: unknown): Fault | undefined {
  if (error instanceof APIError && (error.status || error.error)) {
    const { status, headers } = error;
    return { kind: "error", body: error.error ?? error.message, status, headers };
  }
  return undefined;
}
