import { lookup } from "node:dns/promises";
import { once } from "node:events";
import {
  createServer,
  request as httpRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from "node:http";
import { connect, type LookupFunction } from "node:net";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../core/errors.js";
import { authorityOf, type Endpoint, endpointOf, isLocalAddress, parseHttpUrl } from "./hosts.js";
import type { Registries } from "./registries.js";
import { requestThrough, upstreamFor } from "./upstream.js";

const MAX_CONNECTIONS = 512;
const MAX_REFUSED_HOSTS = 20;
const MAX_HOST_LENGTH = 253;

const HOP_HEADERS = ["connection", "keep-alive", "proxy-authorization", "proxy-connection"];

const REFUSED = "Not on Forge's list of registries";

export interface AllowListProxy {
  /** Not yet listening. */
  server: Server;
  /** Each as `host:port`. */
  refusedHosts(): string[];
  /** Also cuts every open connection. */
  close(): Promise<void>;
}

/** Through the operator's proxy, or directly to addresses that have been checked. */
type Route = { through: URL } | { lookup: LookupFunction };

/** Undefined for a target that is refused. */
type Router = (target: Endpoint, scheme: "http" | "https") => Promise<Route | undefined>;

/** An HTTP proxy, for CONNECT and plain requests, that passes only the listed hosts and ports. */
export function createProxy(registries: Registries): AllowListProxy {
  const refused = new Set<string>();
  const clients = new Set<Duplex>();

  const router: Router = async (target, scheme) => {
    const route = await findRoute(registries, target, scheme);
    if (!route && refused.size < MAX_REFUSED_HOSTS) refused.add(authorityOf(target));
    return route;
  };

  const server = createServer();
  server.maxConnections = MAX_CONNECTIONS;

  server.on("connection", (client) => {
    clients.add(client);
    client.on("error", () => client.destroy()).on("close", () => clients.delete(client));
  });
  server.on("connect", (request, client, head) => {
    client.unshift(head);
    tunnel(router, request, client).catch((error) => answer(client, 502, unreachable(error)));
  });
  server.on("request", (request, response) => {
    forward(router, request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else respond(response, 502, unreachable(error));
    });
  });

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const client of clients) client.destroy();
    await closed;
  }

  return { server, refusedHosts: () => [...refused], close };
}

/** An unlisted name is never looked up, since a DNS query can itself carry data out. */
async function findRoute(
  registries: Registries,
  target: Endpoint,
  scheme: "http" | "https",
): Promise<Route | undefined> {
  const listed = registries.hosts.filter(
    ({ host, port }) => host === target.host && port === target.port,
  );
  if (listed.length === 0) return undefined;

  const through = upstreamFor(registries.upstream, scheme, target);
  if (through) return { through };

  const addresses = await lookup(target.host, { all: true });
  const isLocal = addresses.some(({ address }) => isLocalAddress(address));
  if (isLocal && !listed.some(({ mayBeLocal }) => mayBeLocal)) return undefined;

  // A second look-up could give other addresses than the ones just checked.
  return { lookup: (_host, _options, done) => process.nextTick(done, null, addresses) };
}

async function tunnel(router: Router, request: IncomingMessage, client: Duplex): Promise<void> {
  const url = parseTarget(`https://${request.url}`);
  if (!url) return answer(client, 400, "Expected host:port");

  const target = endpointOf(url);
  const route = await router(target, "https");
  if (!route) return answer(client, 403, REFUSED);
  if (client.destroyed) return;

  const remote = await openTunnel(route, target, endsWith(client));
  remote.on("error", () => client.destroy());
  client.on("close", () => remote.destroy());

  client.write("HTTP/1.1 200 Connection established\r\n\r\n");
  client.pipe(remote).pipe(client);
}

async function openTunnel(route: Route, target: Endpoint, signal: AbortSignal): Promise<Duplex> {
  if ("lookup" in route) {
    const remote = connect({ ...target, ...route, autoSelectFamily: true, signal });
    await once(remote, "connect");
    return remote;
  }

  const path = authorityOf(target);
  const options = { method: "CONNECT", path, headers: { host: path }, agent: false, signal };
  const [reply, remote, head] = await once(requestThrough(route.through, options).end(), "connect");

  if (reply.statusCode !== 200) {
    remote.destroy();
    throw Object.assign(new Error("Refused"), { code: `upstream proxy said ${reply.statusCode}` });
  }
  remote.unshift(head);
  return remote;
}

async function forward(
  router: Router,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = parseTarget(request.url ?? "");
  if (url?.protocol !== "http:") return respond(response, 400, "Expected an http:// URL");

  const target = endpointOf(url);
  const route = await router(target, "http");
  if (!route) return respond(response, 403, REFUSED);
  if (request.socket.destroyed) return;

  const path = url.pathname + url.search;
  const options = {
    method: request.method,
    // The client's own Host header could select another site on the listed server.
    headers: { ...endToEnd(request.headers), host: url.host },
    agent: false,
    signal: endsWith(response),
  };
  const outgoing =
    "lookup" in route
      ? httpRequest({ ...options, ...target, ...route, ...{ autoSelectFamily: true }, path })
      : requestThrough(route.through, { ...options, path: url.origin + path });

  // Before the reply an error rejects the wait below, and after it the reply's stream fails.
  outgoing.on("error", () => {});
  const [reply] = await once(request.pipe(outgoing), "response");

  response.writeHead(reply.statusCode, endToEnd(reply.headers));
  await pipeline(reply, response);
}

/** Refused names are shown to people, so only what looks like a host name is taken for one. */
function parseTarget(text: string): URL | undefined {
  const url = parseHttpUrl(text);
  if (!url || url.hostname.length > MAX_HOST_LENGTH) return undefined;
  return /^[\w.:[\]-]+$/.test(url.hostname) ? url : undefined;
}

function endsWith(stream: Duplex | ServerResponse): AbortSignal {
  const controller = new AbortController();
  stream.once("close", () => controller.abort());
  return controller.signal;
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const entries = Object.entries(headers);
  return Object.fromEntries(entries.filter(([name]) => !HOP_HEADERS.includes(name)));
}

function unreachable(error: unknown): string {
  return `Forge could not reach the registry (${codeOf(error) ?? "failed"})`;
}

function answer(client: Duplex, status: number, reason: string): void {
  client.resume().end(`HTTP/1.1 ${status} ${reason}\r\nContent-Length: 0\r\n\r\n`);
}

function respond(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, reason).end(`${reason}\n`);
}
