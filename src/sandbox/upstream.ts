import { type ClientRequest, request as httpRequest, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { UserError } from "../domain/errors.js";
import { authorityOf, type Endpoint, endpointOf, isLoopbackHost, parseHttpUrl } from "./hosts.js";

/** The operator's own proxies. Their URLs may hold credentials, so they stay outside. */
export interface Upstream {
  http: URL | undefined;
  https: URL | undefined;
  /** From NO_PROXY: `*`, and names that cover their subdomains, with or without a port. */
  except: string[];
}

export function readUpstream(env: NodeJS.ProcessEnv): Upstream {
  function proxyIn(name: string): URL | undefined {
    const text = env[name.toLowerCase()] || env[name];
    if (!text) return undefined;

    const url = parseHttpUrl(text.includes("://") ? text : `http://${text}`);
    if (!url) throw new UserError(`${name} must be an http:// or https:// URL, or be unset.`);
    return url;
  }

  const except = (env.no_proxy || env.NO_PROXY || "")
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ""))
    .filter((entry) => entry !== "");

  return { http: proxyIn("HTTP_PROXY"), https: proxyIn("HTTPS_PROXY"), except };
}

/** The operator's proxy for this target, or undefined to connect directly. */
export function upstreamFor(
  upstream: Upstream | undefined,
  scheme: "http" | "https",
  target: Endpoint,
): URL | undefined {
  if (!upstream || isLoopbackHost(target.host)) return undefined;

  const names = [`.${target.host}`, `.${authorityOf(target)}`];
  const isExcepted = upstream.except.some(
    (entry) => entry === "*" || names.some((name) => name.endsWith(`.${entry}`)),
  );
  return isExcepted ? undefined : upstream[scheme];
}

export function requestThrough(proxy: URL, options: RequestOptions): ClientRequest {
  const { host, port } = endpointOf(proxy);
  const credentials = Buffer.from(percentDecode(`${proxy.username}:${proxy.password}`));
  const headers = {
    ...options.headers,
    ...(proxy.username && { "proxy-authorization": `Basic ${credentials.toString("base64")}` }),
  };
  const addressed = { ...options, host, port, headers };

  // Node would otherwise check the proxy's certificate against the Host header.
  return proxy.protocol === "https:"
    ? httpsRequest({ ...addressed, servername: isIP(host) ? "" : host })
    : httpRequest(addressed);
}
