import { type AllowedHost, authorityOf, isLoopbackHost } from "./hosts.js";

/** The proxy's port on the sandbox's own loopback. */
export const BRIDGE_PORT = 3128;

/** Connections that are carried at once. More wait until one of them ends. */
export const MAX_BRIDGED = 8192;

/**
 * The program that runs inside and carries TCP connections to the proxy's Unix socket. It prints a
 * line once it listens. A listed loopback registry also gets its own port inside, because some
 * clients (Go, Java) never send loopback traffic to a proxy.
 */
export function bridgeSource(socketPath: string, hosts: readonly AllowedHost[]): string {
  const tunnels = hosts
    .filter(({ host, port }) => isLoopbackHost(host) && port !== BRIDGE_PORT)
    .map((each) => ({
      address: each.host === "localhost" ? "127.0.0.1" : each.host,
      port: each.port,
      path: authorityOf(each),
    }));

  return `
const net = require("node:net");
const socketPath = ${JSON.stringify(socketPath)};
const waiting = [];
let room = ${MAX_BRIDGED};

function admit() {
  while (room > 0 && waiting.length > 0) {
    const { client, start } = waiting.shift();
    if (client.destroyed) continue;

    room--;
    client.on("close", () => {
      room++;
      admit();
    });
    dial(client, start);
  }
}

// A Unix socket whose backlog is full refuses at once, where TCP would try again.
function dial(client, start) {
  if (client.destroyed) return;

  const proxy = net.connect({ path: socketPath, allowHalfOpen: true }, () => {
    if (client.destroyed) return proxy.destroy();
    client.on("error", () => proxy.destroy());
    start(client, proxy);
  });
  proxy.on("error", ({ code }) => (code === "EAGAIN" ? setTimeout(dial, 20, client, start) : client.destroy()));
}

function join(client, proxy) {
  client.pipe(proxy).pipe(client);
}

function listen(host, port, start) {
  const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    waiting.push({ client: client.on("error", () => {}), start });
    admit();
  });
  const address = { host, port, backlog: ${MAX_BRIDGED} };
  return new Promise((resolve, reject) => server.on("error", reject).listen(address, resolve));
}

const tunnels = ${JSON.stringify(tunnels)}.map(({ address, port, path }) =>
  listen(address, port, (client, proxy) => {
    require("node:http")
      .request({ createConnection: () => proxy, method: "CONNECT", path })
      .on("connect", (reply) => (reply.statusCode === 200 ? join(client, proxy) : proxy.destroy(new Error())))
      .on("error", () => client.destroy())
      .end();
  }),
);

listen("127.0.0.1", ${BRIDGE_PORT}, join)
  .then(() => Promise.allSettled(tunnels))
  .then(() => console.log("ready"));
`;
}
