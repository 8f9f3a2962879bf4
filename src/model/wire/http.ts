// What the SDKs of all APIs send their requests through.
import { Agent, type Dispatcher, fetch, ProxyAgent } from "undici";
import type { ModelSettings } from "../../config/model.js";
import { codeOf } from "../../domain/errors.js";
import { endpointOf } from "../../sandbox/hosts.js";
import { readUpstream, upstreamFor } from "../../sandbox/upstream.js";

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** Node's fetch gives up after five silent minutes, however long the deadline is. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

/** The headers replace an SDK's own, to which it adds whatever it finds in `process.env`. */
export function createFetch(settings: ModelSettings, ownHeaders: Record<string, string>): Fetch {
  const dispatcher = dispatcherFor(settings);
  const headers = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "user-agent": "forge",
    ...ownHeaders,
  };

  return (url, { method, body, signal } = {}) =>
    fetch(String(url), { method, body: String(body), signal, headers, dispatcher });
}

function dispatcherFor({ baseUrl, proxies }: ModelSettings): Dispatcher {
  const server = new URL(baseUrl);
  const scheme = server.protocol === "https:" ? "https" : "http";
  const proxy = upstreamFor(readUpstream(proxies), scheme, endpointOf(server));

  return proxy ? new ProxyAgent({ uri: proxy.href, ...PATIENT }) : new Agent(PATIENT);
}

/** Such as ECONNREFUSED, from the innermost cause that has one. */
export function systemCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return systemCodeOf(error.cause) ?? codeOf(error);
}
