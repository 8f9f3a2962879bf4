import { ProxyAgent, fetch as undiciFetch } from "undici";
import { endpointOf } from "../sandbox/hosts.js";
import { readUpstream, upstreamFor } from "../sandbox/upstream.js";

/**
 * Node's own fetch ignores `HTTPS_PROXY`, which git obeys. This is a fetch that goes through the
 * operator's proxy, or undefined if none applies to the server.
 */
export function proxiedFetch(baseUrl: string, env = process.env): typeof undiciFetch | undefined {
  const server = new URL(baseUrl);
  const scheme = server.protocol === "https:" ? "https" : "http";
  const proxy = upstreamFor(readUpstream(env), scheme, endpointOf(server));
  if (!proxy) return undefined;

  const dispatcher = new ProxyAgent(proxy.href);
  return (url, options) => undiciFetch(url, { ...options, dispatcher });
}
