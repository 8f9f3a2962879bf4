import { type AllowedHost, authorityOf, isLoopbackHost } from "./hosts.js";

/** The proxy's port on the sandbox's own loopback. */
export const BRIDGE_PORT = 3128;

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
const http = require("node:http");
const net = require("node:net");
const socketPath = ${JSON.stringify(socketPath)};

function join(client, proxy) {
  client.on("error", () => proxy.destroy()).pipe(proxy);
  proxy.on("error", () => client.destroy()).pipe(client);
}

function listen(address, port, onClient) {
  const server = net.createServer({ allowHalfOpen: true }, onClient);
  return new Promise((resolve, reject) => server.on("error", reject).listen(port, address, resolve));
}

const tunnels = ${JSON.stringify(tunnels)}.map(({ address, port, path }) =>
  listen(address, port, (client) => {
    client.on("error", () => {});
    http
      .request({ socketPath, method: "CONNECT", path })
      .on("connect", (reply, proxy) => (reply.statusCode === 200 ? join(client, proxy) : client.destroy()))
      .on("error", () => client.destroy())
      .end();
  }),
);

listen("127.0.0.1", ${BRIDGE_PORT}, (client) => join(client, net.connect({ path: socketPath, allowHalfOpen: true })))
  .then(() => Promise.allSettled(tunnels))
  .then(() => console.log("ready"));
`;
}
