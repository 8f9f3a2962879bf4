import { Hono } from "hono";
import type { Logger } from "pino";
import { z } from "zod";
import { openEventLog, readEvents } from "../store/event-log.js";
import type { Store } from "../store/open.js";
import { getRun, listRuns } from "../store/runs.js";
import { requireAdmin } from "./auth.js";

export interface RouteOptions {
  store: Store;
  adminToken: string | undefined;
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
export function createRoutes({ store, adminToken, log }: RouteOptions): Hono {
  const app = new Hono();

  app.get("/healthz", async (context) =>
    (await store.canAccept())
      ? context.text("ok\n")
      : context.text("Deliveries cannot be stored: check the database and the free disk.\n", 503),
  );

  app.use("/api/*", requireAdmin(adminToken));

  app.get("/api/runs", async (context) => {
    const filter = filterSchema.safeParse(context.req.query());
    if (!filter.success) return context.json({ error: z.prettifyError(filter.error) }, 400);

    const runs = await listRuns(store.db, filter.data);
    return context.json(runs.map(({ request: _request, ordinal: _ordinal, ...run }) => run));
  });

  app.get("/api/runs/:id/events", async (context) => {
    const run = await getRun(store.db, context.req.param("id"));
    return run ? context.json(await readEvents(store.db, run.id)) : context.json(NO_SUCH_RUN, 404);
  });

  app.get("/api/runs/:id/patch", async (context) => {
    const run = await getRun(store.db, context.req.param("id"));
    if (!run) return context.json(NO_SUCH_RUN, 404);

    const runLog = openEventLog(store, run.id, run.attempt);
    const saved = (await runLog.read()).findLast((event) => event.type === "patch_saved");
    const patch = saved && (await runLog.readAttachment(saved.patch));
    if (!patch) return context.json({ error: "This run has no saved patch." }, 404);

    const headers = {
      "content-type": "text/plain; charset=utf-8",
      "x-content-type-options": "nosniff",
    };
    return context.body(new Uint8Array(patch), 200, headers);
  });

  app.onError((error, context) => {
    log.error({ err: error }, "A request failed");
    return context.json({ error: "Internal error. See the server's log." }, 500);
  });

  return app;
}
