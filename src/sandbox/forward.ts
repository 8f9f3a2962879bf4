// Passes on one request that the proxy can read.
import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { codeOf } from "../domain/errors.js";
import { isPackageFile, type Login, withLogin, withoutSecrets } from "./logins.js";
import type { Route } from "./routes.js";

const MAX_PAGE_BYTES = 256 * 2 ** 20;

const HOP_HEADERS = ["connection", "keep-alive", "proxy-authorization", "proxy-connection"];

/** Any other could turn a read into a write, or ask for a secret in pieces too small to know. */
const READ_HEADERS =
  /^(?:accept|user-agent|cache-control|if-none-match|if-modified-since|git-protocol)$/;

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  route: Route;
}

/** `logins` are those of the URL's origin. */
export async function forward(
  exchange: Exchange,
  asked: URL,
  logins: readonly Login[],
): Promise<void> {
  const { request, response } = exchange;
  if (logins.length > 0 && isRead(request)) return readWithLogin(exchange, asked, logins);

  const reply = await send(exchange, asked, without(HOP_HEADERS, request.headers));
  response.writeHead(reply.statusCode ?? 502, without(HOP_HEADERS, reply.headers));
  await pipeline(reply, response);
}

async function readWithLogin(
  exchange: Exchange,
  asked: URL,
  logins: readonly Login[],
): Promise<void> {
  const { request, response } = exchange;
  const { url, authorization = request.headers.authorization } = withLogin(logins, asked);
  const isFile = isPackageFile(url.pathname);

  const reply = await send(exchange, url, {
    ...Object.fromEntries(Object.entries(request.headers).filter(([it]) => READ_HEADERS.test(it))),
    ...(authorization && { authorization }),
    "accept-encoding": isFile ? "identity" : "gzip",
  });

  const status = reply.statusCode ?? 502;
  const kept = without([...HOP_HEADERS, "set-cookie", "accept-ranges"], reply.headers);
  const headers = Object.fromEntries(
    Object.entries(kept).map(([name, value]) => [name, withoutSecrets(logins, String(value))]),
  );

  if (request.method === "HEAD" || status === 304 || (isFile && status === 200)) {
    return pipeline(reply, response.writeHead(status, headers));
  }

  // Latin-1 gives every byte back as it was.
  const page = withoutSecrets(logins, (await pageOf(reply)).toString("latin1"));
  const framing = ["content-encoding", "transfer-encoding"];
  response.writeHead(status, { ...without(framing, headers), "content-length": page.length });
  response.end(page, "latin1");
}

async function send(
  exchange: Exchange,
  url: URL,
  headers: IncomingHttpHeaders,
): Promise<IncomingMessage> {
  const { request, response, route } = exchange;
  // The client's own Host header could select another site on the listed server.
  const options = { method: request.method, headers: { ...headers, host: url.host } };
  const outgoing = route.request(url, options);

  // Before the reply an error rejects the wait below, and after it the reply's stream fails.
  outgoing.on("error", () => {});
  response.once("close", () => response.writableFinished || outgoing.destroy());

  try {
    const [reply] = await once(
      isRead(request) ? outgoing.end() : request.pipe(outgoing),
      "response",
    );
    return reply;
  } catch (error) {
    // A server may close an idle connection just as it is taken up again.
    const wasStale = outgoing.reusedSocket && codeOf(error) === "ECONNRESET";
    if (wasStale && isRead(request) && !response.destroyed) return send(exchange, url, headers);
    throw error;
  }
}

async function pageOf(reply: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;

  for await (const chunk of reply) {
    size += chunk.length;
    if (size > MAX_PAGE_BYTES) throw Object.assign(new Error(), { code: "its page is too large" });
    chunks.push(chunk);
  }

  const bytes = Buffer.concat(chunks);
  const { "content-encoding": encoding = "identity" } = reply.headers;
  if (encoding === "identity" || size === 0) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_PAGE_BYTES });
}

function isRead({ method, headers }: IncomingMessage): boolean {
  const hasBody = Number(headers["content-length"]) > 0 || "transfer-encoding" in headers;
  return (method === "GET" || method === "HEAD") && !hasBody;
}

function without(names: readonly string[], headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}
