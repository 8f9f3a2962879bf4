import { Hono } from "hono";
import type { Logger } from "pino";
import { z } from "zod";
import { LISTED_STATES } from "../../domain/run-status.js";
import { getRun } from "../../store/queries/runs.js";
import { createTokenCheck, requireAdmin, SHORTEST_TOKEN, usableToken } from "./auth.js";
import { readMetrics } from "./metrics.js";
import type { Access } from "./sign-in.js";
import { createSite } from "./site.js";
import type { Parts } from "./views/parts.js";
import { listRunRows, readPatch, readTrace } from "./views/run-view.js";

export interface RouteOptions extends Parts, Omit<Access, "checkBearer"> {
  log: Logger;
}

const filterSchema = z.object({
  repository: z.string().optional(),
  state: z.enum(LISTED_STATES).optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
  before: z.string().optional(),
});

const NO_SUCH_RUN = { error: "There is no such run." };

/** Every route but the webhook's. */
export function createRoutes(options: RouteOptions): Hono {
  const { store, log } = options;
  const app = new Hono();

  const adminToken = usableToken(options.adminToken);
  const checkBearer = createTokenCheck(adminToken);
  if (options.adminToken && !adminToken) {
    log.warn(
      `FORGE_ADMIN_TOKEN is too short: under ${SHORTEST_TOKEN} characters, it could be guessed. The ` +
        "dashboard, the API and the metrics stay closed. Make one with: openssl rand -hex 32",
    );
  }

  app.get("/healthz", async (context) =>
    (await store.canAccept())
      ? context.text("ok\n")
      : context.text("Deliveries cannot be stored: check the database and the free disk.\n", 503),
  );

  app.get("/metrics", requireAdmin(adminToken, checkBearer), async (context) => {
    const registry = await readMetrics(store.db);
    return context.body(await registry.metrics(), 200, { "content-type": registry.contentType });
  });

  app.use("/api/*", requireAdmin(adminToken, checkBearer));

  app.get("/api/runs", async (context) => {
    const filter = filterSchema.safeParse(context.req.query());
    if (!filter.success) return context.json({ error: z.prettifyError(filter.error) }, 400);

    return context.json(await listRunRows(options, filter.data));
  });

  app.get("/api/runs/:id/events", async (context) => {
    const run = await getRun(store.db, context.req.param("id"));
    return run ? context.json(await readTrace(options, run)) : context.json(NO_SUCH_RUN, 404);
  });

  app.get("/api/runs/:id/patch", async (context) => {
    const run = await getRun(store.db, context.req.param("id"));
    if (!run) return context.json(NO_SUCH_RUN, 404);

    const patch = await readPatch(store, run);
    if (!patch) return context.json({ error: "This run has no saved patch." }, 404);

    const headers = {
      "content-type": "text/plain; charset=utf-8",
      "x-content-type-options": "nosniff",
    };
    return context.body(new Uint8Array(patch), 200, headers);
  });

  app.all("/api/*", (context) => context.json({ error: "There is no such route." }, 404));

  app.route("/", createSite({ ...options, adminToken, checkBearer }));

  app.onError((error, context) => {
    log.error({ err: error }, "A request failed");
    return context.json({ error: "Internal error. See the server's log." }, 500);
  });

  return app;
}
