// An operator's proxy, behind which the stand-in has a host for its API, as github.com and ghe.com do.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { getPath } from "hono/utils/url";

/** A reserved name, which leads nowhere without the proxy. */
export const API_HOST = "api.github.invalid";

/** On the API's own host there is no `/api/v3`, and GraphQL is at the root too. */
export function routeOf(request) {
  const path = getPath(request);
  if (new URL(request.url).host !== API_HOST) return path;

  return path === "/graphql" ? "/api/graphql" : `/api/v3${path}`;
}

/** It leads to the stand-in alone. */
export async function listenAsProxy(hub) {
  const server = createServer((_request, response) => response.writeHead(405).end());

  server.on("connect", ({ url }, socket) => {
    socket.on("error", () => socket.destroy());
    if (url !== `${API_HOST}:80`) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");

    const standIn = connect(Number(new URL(hub.url).port), "127.0.0.1");
    standIn.on("error", () => socket.destroy());
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(standIn).pipe(socket);
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
