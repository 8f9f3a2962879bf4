import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { createSecureContext, TLSSocket } from "node:tls";
import { codeOf } from "../domain/errors.js";
import { MAX_BRIDGED } from "./bridge.js";
import { forward } from "./forward.js";
import { authorityOf, endpointOf, parseHttpUrl } from "./hosts.js";
import { loginsOf, type Registries } from "./registries.js";
import { createRouter, type Route } from "./routes.js";

const MAX_REFUSED_HOSTS = 20;
const MAX_HOST_LENGTH = 253;

const REFUSED = "Not on Forge's list of registries";
const ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";

export interface AllowListProxy {
  /** Not yet listening. */
  server: Server;
  /** Each as `host:port`. */
  refusedHosts(): string[];
  /** The allowed ones that were asked for and never reached, each as `host:port (cause)`. */
  unreachableHosts(): string[];
  /** Also cuts every open connection. */
  close(): Promise<void>;
}

/** An HTTP proxy, for CONNECT and plain requests, that passes only the listed hosts and ports. */
export function createProxy(registries: Registries): AllowListProxy {
  const refused = new Set<string>();
  /** By host: why it has not been reached, or undefined once it has been. */
  const failures = new Map<string, string | undefined>();
  const clients = new Set<Duplex>();
  const closing = new AbortController();
  const router = createRouter(registries, closing.signal);

  const logins = loginsOf(registries);
  const secureContext = registries.identity && createSecureContext(registries.identity);
  /** For each tunnel that ends here, the origin that its client means. */
  const origins = new WeakMap<Duplex, string>();

  async function routeTo(url: URL): Promise<Route | undefined> {
    const target = endpointOf(url);
    const scheme = url.protocol === "http:" ? "http" : "https";
    const route = await router(target, scheme).catch((error) => fail(url, error));
    if (!route && refused.size < MAX_REFUSED_HOSTS) refused.add(authorityOf(target));
    return route;
  }

  async function reach<Result>(url: URL, attempt: Promise<Result>): Promise<Result> {
    const result = await attempt.catch((error) => fail(url, error));
    failures.set(authorityOf(endpointOf(url)), undefined);
    return result;
  }

  function fail(url: URL, error: unknown): never {
    const host = authorityOf(endpointOf(url));
    if (!failures.has(host)) failures.set(host, causeOf(error));
    throw error;
  }

  async function tunnel(request: IncomingMessage, client: Duplex): Promise<void> {
    const url = parseTarget(`https://${request.url}`);
    if (!url || origins.has(client)) return answer(client, 400, "Expected host:port");

    const authority = authorityOf(endpointOf(url));
    const own = logins.find((it) => authorityOf(endpointOf(it.url)) === authority)?.url;
    if (own) return answerFor(own, client);

    const route = await routeTo(url);
    if (!route) return answer(client, 403, REFUSED);

    const remote = await reach(url, route.tunnel());
    if (client.destroyed) return void remote.destroy();
    remote.on("error", () => client.destroy());
    client.on("close", () => remote.destroy());

    client.write(ESTABLISHED);
    client.pipe(remote).pipe(client);
  }

  /** A login can be added only to a request that can be read. */
  function answerFor({ origin, protocol }: URL, client: Duplex): void {
    client.write(ESTABLISHED);
    const inner =
      protocol === "https:" ? new TLSSocket(client, { isServer: true, secureContext }) : client;

    origins.set(inner, origin);
    server.emit("connection", inner);
  }

  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const origin = origins.get(request.socket);
    const url = parseTarget(`${origin ?? ""}${request.url}`);
    const isExpected = origin ? url?.origin === origin : url?.protocol === "http:";
    if (!url || !isExpected) return respond(response, 400, "Expected an http:// URL");

    const route = await routeTo(url);
    if (!route) return respond(response, 403, REFUSED);
    if (request.socket.destroyed) return;

    const own = logins.filter((it) => it.url.origin === url.origin);
    await reach(url, forward({ request, response, route }, url, own));
  }

  // The command's own time limit ends a connection. A shorter one would cut off a busy client.
  const server = createServer({ requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 });
  // The bridge queues long before this, so it stops only a program that goes around the bridge.
  server.maxConnections = 2 * MAX_BRIDGED;

  server.on("connection", (client) => {
    clients.add(client);
    client.on("error", () => client.destroy()).on("close", () => clients.delete(client));
  });
  server.on("connect", (request, client, head) => {
    client.unshift(head);
    tunnel(request, client).catch((error) => answer(client, 502, unreachable(error)));
  });
  server.on("request", (request, response) => {
    pass(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else respond(response, 502, unreachable(error));
    });
  });

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const client of clients) client.destroy();
    closing.abort();
    await closed;
  }

  return {
    server,
    refusedHosts: () => [...refused],
    unreachableHosts: () => [...failures].flatMap(([host, why]) => (why ? `${host} (${why})` : [])),
    close,
  };
}

/** Refused names are shown to people, so only what looks like a host name is taken for one. */
function parseTarget(text: string): URL | undefined {
  const url = parseHttpUrl(text);
  if (!url || url.hostname.length > MAX_HOST_LENGTH) return undefined;
  return /^[\w.:[\]-]+$/.test(url.hostname) ? url : undefined;
}

function unreachable(error: unknown): string {
  return `Forge could not reach the registry (${causeOf(error)})`;
}

function causeOf(error: unknown): string {
  return codeOf(error) ?? "failed";
}

function answer(client: Duplex, status: number, reason: string): void {
  client.resume().end(`HTTP/1.1 ${status} ${reason}\r\nContent-Length: 0\r\n\r\n`);
}

function respond(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, reason).end(`${reason}\n`);
}
