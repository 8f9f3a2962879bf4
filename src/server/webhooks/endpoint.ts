import type { IncomingMessage, ServerResponse } from "node:http";
import type { Probot } from "probot";
import type { Store } from "../../store/open.js";

export const WEBHOOK_PATH = "/api/github/webhooks";

/** GitHub sends no larger payload. Probot would buffer any size before it checks the signature. */
const MAX_BODY_BYTES = 25 * 1024 * 1024;

export type Endpoint = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export async function webhookEndpoint(probot: Probot, store: Store): Promise<Endpoint> {
  const middleware = await probot.getNodeMiddleware({ path: WEBHOOK_PATH });

  return async (request, response) => {
    const refuse = (status: number, reason: string): void => {
      response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(reason);
    };

    const body = await readBody(request);
    if (body === undefined) return refuse(413, "A delivery can be at most 25 MB.\n");
    if (!(await store.canAccept())) return refuse(503, "Deliveries cannot be stored right now.\n");

    const signature = String(request.headers["x-hub-signature-256"]);
    const signed = await asSigned(probot, body, signature);
    await middleware(Object.assign(request, { body: signed }), response);
  };
}

/**
 * A relay writes the JSON anew, with `\u001b` where GitHub wrote and signed `\u001B`. Both mean the
 * same, and the signature is checked on whichever is returned.
 */
async function asSigned(probot: Probot, body: string, signature: string): Promise<string> {
  const restored = body.replace(/\\(?:u([0-9a-f]{4})|\\)/g, (whole, digits?: string) =>
    digits ? `\\u${digits.toUpperCase()}` : whole,
  );
  return restored !== body && (await probot.webhooks.verify(restored, signature)) ? restored : body;
}

async function readBody(request: IncomingMessage): Promise<string | undefined> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return undefined;

  const chunks: Buffer[] = [];
  let size = 0;

  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
