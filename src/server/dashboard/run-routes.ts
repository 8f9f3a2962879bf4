import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { actionFor, order } from "../../app/deliveries/operator.js";
import { LISTED_STATES } from "../../domain/run-status.js";
import {
  countLiveRuns,
  type Moment,
  readEventRange,
  readMoments,
  repositoriesWithRuns,
} from "../../store/queries/run-views.js";
import { getRun, type Run } from "../../store/queries/runs.js";
import { diff } from "./pages/diff.js";
import type { Html } from "./pages/pieces.js";
import { type RunTab, runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { summary } from "./pages/summary.js";
import { type TimelinePage, timeline } from "./pages/timeline.js";
import { type Parts, redacted } from "./views/parts.js";
import { type PullStory, readPullStory } from "./views/pull-story.js";
import { createRunLister } from "./views/run-list.js";
import { asJsonLines, type RunView, readPatch, readTrace, viewRun } from "./views/run-view.js";
import { stepLengths, timeSpent } from "./views/time-spent.js";
import { entriesOf } from "./views/timeline.js";

const RUNS_PER_PAGE = 50;
/** About 60 steps. */
const EVENTS_PER_PAGE = 250;

// An address is typed and edited by people, so what makes no sense in it is left out.
const optionalText = z.string().min(1).optional().catch(undefined);
const filterSchema = z.object({
  repository: optionalText,
  state: z.enum(LISTED_STATES).optional().catch(undefined),
  before: optionalText,
});
const actionSchema = z.enum(["stop", "retry"]);
const pageSchema = z.coerce.number().int().min(1);

export function runRoutes(parts: Parts): Hono {
  const { store } = parts;
  const app = new Hono();
  const listRuns = createRunLister(parts);

  async function runOf({ req }: Context): Promise<Run> {
    const run = await getRun(store.db, req.param("id") ?? "");
    if (run) return run;

    throw new HTTPException(404, { message: "There is no such run. Old runs are deleted." });
  }

  async function show(
    context: Context,
    tab: RunTab,
    content: (run: RunView, story: PullStory, moments: Moment[]) => Html,
  ): Promise<Response> {
    const stored = await runOf(context);
    const run = await viewRun(parts, stored);
    const action = await actionFor(store.db, stored);
    const ordered = actionSchema.safeParse(context.req.query("ordered")).data;

    const story = await readPullStory(parts, run);
    const moments = await readMoments(store.db, run.id);
    const frame = { run, story, time: timeSpent(run, moments, new Date()), tab, action, ordered };

    return context.html(runPage(frame, await content(run, story, moments)));
  }

  app.get("/", async (context) => {
    const filter = filterSchema.parse(context.req.query());
    const found = await listRuns({ ...filter, limit: RUNS_PER_PAGE + 1 });

    return context.html(
      runsPage({
        filter,
        runs: found.slice(0, RUNS_PER_PAGE),
        hasOlder: found.length > RUNS_PER_PAGE,
        repositories: await repositoriesWithRuns(store.db),
        live: await countLiveRuns(store.db, filter.repository),
      }),
    );
  });

  app.on("GET", ["/runs", "/runs/"], (context) =>
    context.redirect(`/${new URL(context.req.url).search}`),
  );

  app.get("/runs/:id", (context) => show(context, "summary", summary));
  app.get("/runs/:id/diff", (context) =>
    show(context, "diff", (run, { pull }) => diff(run, pull?.url)),
  );

  app.get("/runs/:id/timeline", (context) => {
    const wanted = pageSchema.safeParse(context.req.query("page")).data;
    return show(context, "timeline", async (run, _story, moments) =>
      timeline(await readPage(parts, run, moments, wanted)),
    );
  });

  app.get("/runs/:id/trace.jsonl", async (context) =>
    context.text(asJsonLines(await readTrace(parts, await runOf(context)))),
  );

  app.get("/runs/:id/patch", async (context) => {
    const patch = await readPatch(store, await runOf(context));
    if (!patch) throw new HTTPException(404, { message: "This run has no saved patch." });

    return context.body(new Uint8Array(patch), 200, {
      "content-type": "text/plain; charset=utf-8",
    });
  });

  app.post("/runs/:id/:action{stop|retry}", async (context) => {
    const run = await runOf(context);
    const action = actionSchema.parse(context.req.param("action"));
    if ((await actionFor(store.db, run)) !== action) {
      throw new HTTPException(409, { message: `This run has moved on, and takes no ${action}.` });
    }

    await order(store, run, action);
    return context.redirect(`/runs/${run.id}?ordered=${action}`, 303);
  });

  return app;
}

/** Unless a page is asked for, a live run shows its newest, and a finished one its first. */
async function readPage(
  { store, redactor }: Parts,
  run: RunView,
  moments: Moment[],
  wanted: number | undefined,
): Promise<TimelinePage> {
  const pages = Math.max(1, Math.ceil(moments.length / EVENTS_PER_PAGE));
  const page = Math.min(wanted ?? (run.state === "finished" ? 1 : pages), pages);

  const last = page * EVENTS_PER_PAGE;
  const events = await readEventRange(store.db, run.id, last - EVENTS_PER_PAGE + 1, last);
  const underway = run.state === "running" && page === pages;

  // Again after arguments are decoded, since JSON's escapes can disguise a secret.
  const entries = entriesOf(redacted(redactor, events), underway, stepLengths(moments));
  return { entries: redacted(redactor, entries), page, pages };
}
