// The proxy's way out: which servers it may reach, and its connections to them.
import { lookup } from "node:dns/promises";
import { once, setMaxListeners } from "node:events";
import { Agent, type ClientRequest, type RequestOptions, request } from "node:http";
import { connect, isIP, type LookupFunction } from "node:net";
import type { Duplex } from "node:stream";
import { connect as connectTls, createSecureContext, type SecureContext } from "node:tls";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { authorityOf, type Endpoint, endpointOf, isLocalAddress } from "./hosts.js";
import type { Registries } from "./registries.js";
import { requestThrough, upstreamFor } from "./upstream.js";

/** To one server. More wait their turn: a full backlog at its end costs a second or more each. */
const MAX_OPENING = 64;
const ADDRESSES_KEPT_MS = 60_000;
/** Node gives an address up after 250 ms, which a busy machine can spend on other work. */
const ADDRESS_PATIENCE_MS = 1000;

export type Scheme = "http" | "https";

/** A way to one server. */
export interface Route {
  tunnel(): Promise<Duplex>;
  /** On a connection that is kept for the next. */
  request(url: URL, options: RequestOptions): ClientRequest;
}

/** Undefined for a target that is refused. */
export type Router = (target: Endpoint, scheme: Scheme) => Promise<Route | undefined>;

/** Through the operator's proxy, or directly to addresses that have been checked. */
type Way = { through: URL } | { lookup: LookupFunction };

/** `closing` cuts every connection. */
export function createRouter(registries: Registries, closing: AbortSignal): Router {
  // Node makes two look-ups at a time, so one for each connection would hold all of them up.
  const known = new LRUCache<string, Promise<Route | undefined>>({
    max: 1000,
    ttl: ADDRESSES_KEPT_MS,
  });
  let trust: SecureContext | undefined;
  setMaxListeners(0, closing);

  async function find(target: Endpoint, scheme: Scheme): Promise<Route | undefined> {
    const way = await findWay(registries, target, scheme);
    if (!way) return undefined;

    const inTurn = pLimit(MAX_OPENING);
    const tunnel = (): Promise<Duplex> => inTurn(() => openTunnel(way, target, closing));

    async function open(): Promise<Duplex> {
      const socket = await tunnel();
      if (scheme === "http") return socket;

      const { host } = target;
      trust ??= createSecureContext({ ca: registries.certificates });
      return connectTls({ socket, host, servername: isIP(host) ? "" : host, secureContext: trust });
    }

    const agent = Object.assign(new Agent({ keepAlive: true }), {
      createConnection(_: unknown, done: (error: unknown, socket?: Duplex) => void): void {
        open().then((socket) => done(null, socket), done);
      },
    });

    return {
      tunnel,
      request(url, options) {
        const path = url.pathname + url.search;
        return "through" in way && scheme === "http"
          ? requestThrough(way.through, { ...options, agent: false, path: url.origin + path })
          : request({ ...options, ...endpointOf(url), agent, path });
      },
    };
  }

  return (target, scheme) => {
    const key = `${scheme}://${authorityOf(target)}`;
    const route = known.get(key) ?? find(target, scheme);

    if (!known.has(key)) known.set(key, route);
    route.catch(() => known.delete(key));
    return route;
  };
}

/** An unlisted name is never looked up, since a DNS query can itself carry data out. */
async function findWay(
  registries: Registries,
  target: Endpoint,
  scheme: Scheme,
): Promise<Way | undefined> {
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

async function openTunnel(way: Way, target: Endpoint, closing: AbortSignal): Promise<Duplex> {
  closing.throwIfAborted();

  function untilClosing(socket: Duplex): Duplex {
    const cut = (): void => void socket.destroy(new Error("The proxy has closed."));
    closing.addEventListener("abort", cut);
    return socket
      .on("error", () => {})
      .on("close", () => closing.removeEventListener("abort", cut));
  }

  if ("lookup" in way) {
    const remote = connect({
      ...target,
      ...way,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: ADDRESS_PATIENCE_MS,
      noDelay: true,
    });
    await once(untilClosing(remote), "connect");
    return remote;
  }

  const path = authorityOf(target);
  const options = { method: "CONNECT", path, headers: { host: path }, agent: false };
  const sent = requestThrough(way.through, options).on("socket", untilClosing);
  const [reply, remote, head] = await once(sent.end(), "connect");

  if (reply.statusCode !== 200) {
    remote.destroy();
    throw Object.assign(new Error("Refused"), { code: `upstream proxy said ${reply.statusCode}` });
  }
  remote.setNoDelay(true).unshift(head);
  return remote;
}
