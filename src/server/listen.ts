import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { codeOf, messageOf, UserError } from "../domain/errors.js";
import { type Endpoint, WEBHOOK_PATH } from "./webhooks/endpoint.js";

/** Serves the webhook and the other routes on one port. Returns the server and its own URL. */
export async function listen(
  { host, port }: { host: string; port: number },
  webhooks: Endpoint,
  routes: Hono,
): Promise<{ server: Server; url: string }> {
  const others = getRequestListener(routes.fetch, { overrideGlobalObjects: false });

  const server = createServer((request, response) => {
    const isWebhook = request.url?.split("?")[0] === WEBHOOK_PATH;

    // A client that hangs up in mid-request must not take the process with it.
    (isWebhook ? webhooks : others)(request, response).catch(() => response.destroy());
  });

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new UserError(`Forge cannot listen on ${host}:${port}: ${why}. Change HOST or PORT.`);
  }

  const address = server.address();
  const actualPort = typeof address === "object" && address ? address.port : port;
  return { server, url: `http://${host.includes(":") ? `[${host}]` : host}:${actualPort}` };
}
