import { Hono } from "hono";
import type { Logger } from "pino";
import { z } from "zod";
import { getRun } from "../store/runs.js";
import { requireAdmin } from "./auth.js";
import { readMetrics } from "./metrics.js";
import type { Parts } from "./parts.js";
import { listRunRows, readPatch, readTrace } from "./run-view.js";
import type { Access } from "./sign-in.js";
import { createSite } from "./site.js";

export interface RouteOptions extends Parts, Access {
  log: Logger;
}

const filterSchema = z.object({
  repository: z.string().optional(),
  state: z.enum(["queued", "running", "waiting", "finished"]).optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
  before: z.string().optional(),
});

const NO_SUCH_RUN = { error: "There is no such run." };

/** Every route but the webhook's. */
export function createRoutes(options: RouteOptions): Hono {
  const { store, adminToken, log } = options;
  const app = new Hono();

  app.get("/healthz", async (context) =>
    (await store.canAccept())
      ? context.text("ok\n")
      : context.text("Deliveries cannot be stored: check the database and the free disk.\n", 503),
  );

  app.get("/metrics", requireAdmin(adminToken), async (context) => {
    const registry = await readMetrics(store.db);
    return context.body(await registry.metrics(), 200, { "content-type": registry.contentType });
  });

  app.use("/api/*", requireAdmin(adminToken));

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

  app.route("/", createSite(options));

  app.onError((error, context) => {
    log.error({ err: error }, "A request failed");
    return context.json({ error: "Internal error. See the server's log." }, 500);
  });

  return app;
}
