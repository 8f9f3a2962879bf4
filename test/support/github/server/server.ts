import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { Refusal } from "../model/refusals.js";
import { actionRoutes, downloadLog } from "../routes/actions.js";
import { appRoutes } from "../routes/app.js";
import { attachmentRoutes } from "../routes/attachments.js";
import { checkRoutes } from "../routes/checks.js";
import { deliveryRoutes } from "../routes/deliveries.js";
import { gitDataRoutes } from "../routes/git-data.js";
import { issueRoutes } from "../routes/issues.js";
import { manifestRoutes } from "../routes/manifest.js";
import { pullRoutes } from "../routes/pulls.js";
import { repositoryRoutes } from "../routes/repositories.js";
import { takeFault } from "./faults.js";
import { gitRoutes } from "./git-http.js";
import { answerGraphql } from "./graphql.js";
import { routeOf } from "./proxy.js";

function parseBody(bytes) {
  try {
    return bytes.length > 0 ? JSON.parse(bytes.toString()) : {};
  } catch {
    throw new Refusal(400, "Problems parsing JSON");
  }
}

function recordAndInterfere(hub) {
  return async (c, next) => {
    // A client that dies while it sends has made no request.
    const sent = await c.req.arrayBuffer().catch(() => null);
    if (!sent) return c.body(null, 400);

    const bytes = Buffer.from(sent);
    const request = {
      method: c.req.method,
      path: c.req.path.replace(/^\/api\/v3/, ""),
      query: c.req.query(),
      headers: c.req.header(),
      body: c.req.path.startsWith("/api/") ? parseBody(bytes) : undefined,
      status: null,
    };
    hub.requests.push(request);
    for (const [key, value] of Object.entries({ hub, request, bytes, body: request.body })) {
      c.set(key, value);
    }

    // Before a large push, git tests the connection with an empty one, which is not "the push".
    const isProbe = bytes.length === 4 && bytes.toString() === "0000";
    const fault = isProbe ? undefined : takeFault(hub, request);

    let substitute = fault?.afterEffect ? undefined : await fault?.strike(c, request);
    if (!substitute) await next();
    if (fault?.afterEffect) substitute = await fault.strike(c, request);

    if (substitute) {
      // Cleared first, or Hono would copy the real answer's headers onto the substitute.
      c.res = undefined;
      c.res = substitute;
    }
    request.status = c.res.status;
  };
}

function buildApp(hub) {
  const repository = new Hono();
  for (const addRoutes of [repositoryRoutes, issueRoutes, pullRoutes, checkRoutes, actionRoutes]) {
    addRoutes(repository);
  }
  gitDataRoutes(repository);

  const app = new Hono({ getPath: routeOf });
  app.use(recordAndInterfere(hub));
  attachmentRoutes(app, hub);
  appRoutes(app.basePath("/api/v3"));
  deliveryRoutes(app.basePath("/api/v3"));
  app.route("/api/v3/repos/:owner/:repo", repository);
  app.route("/api/v3/repositories/:repoId", repository);
  app.post("/api/graphql", answerGraphql);
  app.get("/job-logs/:key", downloadLog);
  manifestRoutes(app);
  gitRoutes(app);

  app.notFound((c) => {
    hub.unknownRequests.push(`${c.req.method} ${c.var.request.path}`);
    return c.json({ message: "Not Found", status: "404" }, 404);
  });
  app.onError((error, c) => {
    if (error instanceof Refusal) return c.json(error.body, error.status, error.headers);

    if (!hub.closing.signal.aborted) hub.errors.push(error);
    return c.json({ message: `The stand-in crashed: ${error.stack}` }, 500);
  });
  return app;
}

async function listenOn(port, { fetch }) {
  const server = serve({ fetch, hostname: "127.0.0.1", port, overrideGlobalObjects: false });
  // Closing idle connections would race with a client that reuses one on a loaded machine.
  server.keepAliveTimeout = 0;

  await once(server, "listening");
  return server;
}

/** Two servers: logs come from another origin, so that a redirect there sheds the token. */
export async function listen(hub, port = 0) {
  const app = buildApp(hub);
  const servers = [await listenOn(port, app), await listenOn(0, app)];

  [hub.url, hub.storageUrl] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  return servers;
}
