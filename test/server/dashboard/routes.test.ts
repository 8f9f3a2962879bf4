import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  listRequestSchema,
  listRunsText,
  showRunText,
  traceText,
} from "../../../src/server/control/runs-text.js";
import { openEventLog } from "../../../src/store/log/event-log.js";
import { addLesson, countUses, listLessons } from "../../../src/store/queries/lessons.js";
import { recordPullRequest } from "../../../src/store/queries/pull-requests.js";
import { readResults } from "../../../src/store/queries/results.js";
import { tallyClosedPull, tallyResult } from "../../../src/store/queries/tallies.js";
import { bothDatabases, newRun } from "../../store/stores.js";
import {
  dashboard,
  HOSTILE,
  redactor,
  SECRET,
  seedRun,
  seedWork,
  step,
  TOKEN,
  words,
} from "./seed.js";

const testOnBoth = bothDatabases();
const { embedded } = testOnBoth;

const LESSON = { kind: "testing", text: "Test it.", paths: [], author: "a", date: "2026-01-02" };

test("with no runs, each page says what will fill it", async () => {
  const { text } = dashboard(await embedded());

  expect(await text("/")).toContain("No runs yet");
  expect(await text("/memory")).toContain("/forge remember");
  expect(await text("/results")).toContain("No results in this period");
});

describe("signing in", () => {
  const PAGES = ["/", "/runs/x", "/runs/x/trace.jsonl", "/memory", "/memory/1/L1", "/results"];

  const submit = (app, path, form, headers = {}) =>
    app.request(path, {
      method: "POST",
      body: new URLSearchParams(form),
      headers: { origin: "http://localhost", ...headers },
    });
  const signIn = async (app) =>
    (await submit(app, "/sign-in", { token: TOKEN })).headers.get("set-cookie").split(";")[0];

  test("every page asks for it, and is closed when no token is set", async () => {
    const open = dashboard(await embedded()).app;
    const closed = dashboard(await embedded(), { adminToken: undefined }).app;

    for (const path of PAGES) {
      expect([(await open.request(path)).status, (await closed.request(path)).status]).toEqual([
        401, 403,
      ]);
    }
    expect((await submit(open, "/runs/x/stop", {})).status).toBe(401);
    expect((await submit(open, "/sign-in", { token: "wrong" })).status).toBe(401);
    expect((await submit(closed, "/sign-in", { token: "" })).status).toBe(403);
  });

  test("the cookie is not the token, and works in any process for a week", async () => {
    const store = await embedded();
    const cookie = await signIn(dashboard(store).app);
    const status = async (options, path = "/", sent = cookie) =>
      (await dashboard(store, options).app.request(path, { headers: { cookie: sent } })).status;

    expect(cookie).not.toContain(TOKEN);
    expect(await status({})).toBe(200);
    expect(await status({}, "/api/runs")).toBe(401);
    expect(await status({ adminToken: "another-token-for-loopback" })).toBe(401);
    expect(await status({}, "/", cookie.replace("=", "=9"))).toBe(401);

    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 8 * 24 * 60 * 60 * 1000);
    onTestFinished(() => clock.mockRestore());
    expect(await status({})).toBe(401);
  });

  test("a token of under 16 characters opens nothing, and the log says why", async () => {
    const warn = vi.fn();
    const { app } = dashboard(await embedded(), { adminToken: "1", log: { warn } });

    expect((await submit(app, "/sign-in", { token: "1" })).status).toBe(403);
    for (const path of ["/", "/metrics", "/api/runs"]) {
      const response = await app.request(path, { headers: { authorization: "Bearer 1" } });
      expect(response.status).toBe(403);
    }
    expect(warn.mock.calls).toEqual([[expect.stringContaining("under 16 characters")]]);
  });

  test("wrong tries are slowed, at the form and as bearer tokens, but no session is", async () => {
    const { app } = dashboard(await embedded());
    const cookie = await signIn(app);
    const now = Date.now();
    const clock = vi.spyOn(Date, "now").mockReturnValue(now);
    onTestFinished(() => clock.mockRestore());

    const byForm = (token) => submit(app, "/sign-in", { token });
    const byHeader = (token) =>
      app.request("/api/runs", { headers: { authorization: `Bearer ${token}` } });

    for (const attempt of [byForm, byHeader]) {
      const answers = await Promise.all(Array.from({ length: 100 }, (_, at) => attempt(`no${at}`)));
      expect(answers.filter(({ status }) => status === 401)).toHaveLength(10);
      expect((await attempt(TOKEN)).status).toBe(429);
    }
    expect((await app.request("/", { headers: { cookie } })).status).toBe(200);

    clock.mockReturnValue(now + 2000);
    expect([(await byForm(TOKEN)).status, (await byHeader(TOKEN)).status]).toEqual([303, 200]);
  });

  test("signing out ends that session in every process, and no other", async () => {
    const store = await embedded();
    const { app } = dashboard(store);
    const [copied, other] = [await signIn(app), await signIn(app)];
    await submit(app, "/sign-out", {}, { cookie: copied });

    const status = async (cookie) =>
      (await dashboard(store).app.request("/", { headers: { cookie } })).status;
    expect([await status(copied), await status(other)]).toEqual([401, 200]);
  });

  test("behind TLS the cookie is secure, and signing in leads only to a local page", async () => {
    const origin = "https://forge.test";
    const { app } = dashboard(await embedded(), { publicUrl: origin });
    const to = async (next) =>
      (await submit(app, "/sign-in", { token: TOKEN, next }, { origin })).headers;

    expect((await to("/")).get("set-cookie")).toMatch(/HttpOnly; Secure; SameSite=Lax/);
    expect((await to("/runs/x?page=2")).get("location")).toBe("/runs/x?page=2");
    for (const next of ["//other.test", "/\\other.test", "/\t/other.test", "https://other.test"]) {
      expect((await to(next)).get("location")).toBe("/");
    }
  });

  test("a form from another site changes nothing", async () => {
    const store = await embedded();
    const { app } = dashboard(store);
    const { repositoryId } = await seedRun(store);
    await addLesson(store.db, repositoryId, LESSON);

    const cookie = await signIn(app);
    const retireFrom = async (origin) => {
      await submit(app, `/memory/${repositoryId}/L1/retire`, {}, { cookie, origin });
      return (await listLessons(store.db, repositoryId))[0].state;
    };

    expect(await retireFrom("http://other.test")).toBe("active");
    expect(await retireFrom("http://localhost")).toBe("ended");
  });
});

test("runs are filtered by repository and state, and come in pages", async () => {
  const store = await embedded();
  const { text } = dashboard(store);
  const here = { repository: "acme/paged", repositoryId: "paged" };
  await (await seedRun(store, { ...here, goal: "The oldest" })).finish("failed");
  for (let at = 0; at < 50; at++) await newRun(store, { ...here, branch: `branch-${at}` });

  const first = await text("/?repository=acme/paged");
  const older = /href="([^"]+)" rel="next"/.exec(first)[1].replace("&amp;", "&");

  expect(first.match(/class="run"/g)).toHaveLength(50);
  expect(words(first)).toContain("Queued 50");
  expect(words(await text(older))).toContain("Failed The oldest");
  expect(await text("/?repository=acme/paged&state=finished")).toContain("The oldest");
  expect(await text("/?repository=acme/paged&state=waiting")).toContain("No runs match");
});

test("a run shows its plan, evidence, timeline, cost and diff", async () => {
  const store = await embedded();
  const { get, text } = dashboard(store);
  const run = await seedRun(store);
  await seedWork(run, "Adds up");

  const summary = words(await text(`/runs/${run.id}`));
  expect(summary).toContain("Steps 1 Tokens 1,050 Cost $0.25");
  expect(summary).toContain("Verified. 1 of 1 criterion proven. Forge ran 1 command");
  expect(summary).toContain("C1 Adds up proven npm test exit 1 before, exit 0 after");

  expect(words(await text(`/runs/${run.id}/timeline`))).toMatch(
    /Model Adds up \$0.25 1.5 s .* read_file src\/file-1.js 40 ms .* Result Adds up/,
  );
  expect(words(await text(`/runs/${run.id}/diff`))).toContain(
    "a b.js +1 −1 @@ -1 +1 @@ --- old +Adds up",
  );
  expect((await get("/runs/unknown")).status).toBe(404);
});

test("a long timeline is paged without losing a call, and a live one opens at its end", async () => {
  const store = await embedded();
  const { text } = dashboard(store);
  const run = await seedRun(store);
  await run.append(Array.from({ length: 130 }, (_, at) => step(at + 1)).flat());
  await run.append(step(131).slice(0, 3));

  const pages = [];
  for (const page of [1, 2, 3]) pages.push(await text(`/runs/${run.id}/timeline?page=${page}`));

  expect(new Set(pages.join().match(/result \d+/g)).size).toBe(130);
  expect(pages[0]).not.toContain("result 70");
  expect(words(await text(`/runs/${run.id}/timeline`))).toMatch(/3 of 3.*running src\/file-131/);
});

test("no page, trace or command shows a secret, and no page lets markup through", async () => {
  const store = await embedded();
  const parts = { store, redactor };
  const { text } = dashboard(store);
  const planted = `${HOSTILE} ${SECRET}`;
  const run = await seedRun(store, { goal: planted });
  await seedWork(run, planted);
  await addLesson(store.db, run.repositoryId, { ...LESSON, text: planted, url: "javascript:1" });

  const pages = [];
  for (const view of ["", "/timeline", "/diff"]) pages.push(await text(`/runs/${run.id}${view}`));
  pages.push(await text("/"), await text("/memory"), await text(`/memory/${run.repositoryId}/L1`));
  const others = [
    await text("/api/runs"),
    await text(`/api/runs/${run.id}/events`),
    await text(`/runs/${run.id}/trace.jsonl`),
    await showRunText(parts, run.id, false),
    await traceText(parts, run.id),
  ];

  for (const page of pages) expect(page).not.toMatch(/<img src=x|<script>|href="javascript/);
  for (const shown of [...pages, ...others]) {
    expect(shown).toContain("[redacted]");
    expect(shown).not.toContain("0123456789");
  }
});

test("a lesson is edited, retired and brought back, and a candidate is activated", async () => {
  const store = await embedded();
  const { post, text } = dashboard(store);
  const { repositoryId, repository } = await seedRun(store);
  const forbid = { pattern: "var ", objected: "var a", replacement: [] };
  const first = await addLesson(store.db, repositoryId, { ...LESSON, forbid });
  await addLesson(store.db, repositoryId, { ...LESSON, text: "Proposed." }, { pullNumber: 4 });
  await countUses(store.db, repositoryId, "a run", { recalled: [first], caught: [first] });

  expect(words(await text(`/memory?repository=${repository}`))).toContain(
    "a, 2026-01-02 Blocks added lines that match var Recalled 1 Applied 0 Caught 1",
  );

  const at = `/memory/${repositoryId}`;
  const refused = await post(`${at}/L1`, { text: `Use ${SECRET}` });
  expect([refused.status, await refused.text()]).toEqual([422, expect.stringContaining("secret")]);

  await post(`${at}/L1`, { text: "Better.", kind: "testing", paths: "a\r\nb/**", pattern: "on" });
  for (const path of ["L2/activate", "L3/retire", "L3/activate", "L3/activate"]) {
    expect((await post(`${at}/${path}`)).status).toBe(303);
  }

  expect(await listLessons(store.db, repositoryId)).toMatchObject([
    { id: "L1", ending: "replaced by L3" },
    { id: "L2", state: "active" },
    {
      id: "L3",
      ending: null,
      state: "active",
      text: "Better.",
      paths: ["a", "b/**"],
      forbid,
      author: "a",
    },
  ]);
});

testOnBoth("two saves of one edit at once make one lesson", async (store) => {
  const { repositoryId } = await seedRun(store);
  await addLesson(store.db, repositoryId, LESSON);
  const save = (text) =>
    dashboard(store).post(`/memory/${repositoryId}/L1`, { text, kind: "testing" });

  const answers = [
    ...(await Promise.all([save("Better."), save("Better.")])),
    await save("Other."),
  ];

  expect(answers.map(({ status }) => status)).toEqual([303, 303, 422]);
  expect(await listLessons(store.db, repositoryId)).toMatchObject([
    { id: "L1" },
    { text: "Better." },
  ]);
});

testOnBoth("results are summed by repository and period", async (store) => {
  const here = { repository: "acme/charted", repositoryId: "charted" };
  const { repositoryId } = here;
  for (const [at, kind] of ["issue", "revise", "revise", "ci"].entries()) {
    await (await seedRun(store, { ...here, kind, branch: `branch-${at}` })).append(step(1));
  }
  await (await seedRun(store, { kind: "ci" })).append(step(1));

  for (const number of [1, 2, 3, 4]) {
    await recordPullRequest(store.db, { repositoryId, number, branch: "b", issue: 9 });
  }
  const close = (number, merged, closedAt = new Date()) =>
    tallyClosedPull(store.db, { repositoryId, number, merged, closedAt });
  await close(1, false);
  await close(1, true);
  await close(1, false);
  await close(2, true, new Date(Date.now() - 21 * 24 * 60 * 60 * 1000));
  await close(3, false);
  await close(4, true, new Date(0));
  // Forge only verified this one.
  await close(5, true);
  const lesson = await addLesson(store.db, repositoryId, LESSON);
  await countUses(store.db, repositoryId, "a comment", { repeated: [lesson] });

  for (const period of ["week", "month"]) {
    const results = await readResults(store.db, { repositoryId, period, periods: 12 });
    const totals = ["merged", "closed", "revisions", "repairs", "repeats", "usd"].map((name) =>
      results.reduce((total, it) => total + it[name], 0),
    );
    expect([results.length, ...totals]).toEqual([12, 2, 1, 2, 1, 1, 1]);
  }
  expect(words(await dashboard(store).text("/results?repository=acme/charted"))).toContain(
    "Merged 2 of 3 Merge rate 67% Spent $1.00 Per merged PR $0.50",
  );
});

testOnBoth("/metrics counts queues, outcomes, tokens, cost and tool calls", async (store) => {
  async function scrape() {
    const lines = (await dashboard(store).text("/metrics")).split("\n");
    return Object.fromEntries(lines.map((line) => line.split(" ")));
  }

  const before = await scrape();
  const run = await seedRun(store);
  await run.append([
    ...step(1, { name: "git_diff" }),
    ...step(2, { name: "invented", result: { status: "error", errorType: "unknown_tool" } }),
  ]);
  await tallyResult(store.db, "draft");
  await store.queues.enqueue(store.db, { queue: "dispatch", key: "key", deliveryId: "none" });

  const after = await scrape();
  const grown = Object.entries(after).map(([name, value]) => [name, value - (before[name] ?? 0)]);

  expect(Object.fromEntries(grown)).toMatchObject({
    'forge_queue_depth{queue="dispatch"}': 1,
    'forge_queue_wait_seconds{queue="runs"}': 0,
    'forge_runs_live{state="running"}': 1,
    'forge_runs_total{outcome="draft"}': 1,
    'forge_tokens_total{kind="input"}': 1200,
    'forge_tokens_total{kind="cached_input"}': 800,
    'forge_tokens_total{kind="output"}': 100,
    forge_cost_usd_total: 0.5,
    'forge_tool_errors_total{tool="unknown"}': 1,
    'forge_tool_duration_seconds_bucket{tool="git_diff",le="0.01"}': 0,
    'forge_tool_duration_seconds_bucket{tool="git_diff",le="0.05"}': 1,
    'forge_tool_duration_seconds_bucket{tool="git_diff",le="+Inf"}': 1,
    'forge_tool_duration_seconds_sum{tool="git_diff"}': 0.04,
  });
});

test("forge runs lists runs as a table or JSON, with colour only when asked", async () => {
  const store = await embedded();
  const parts = { store, redactor };
  const run = await seedRun(store, { goal: "\x1b[31mred\x1b[0m goal" });
  const list = (options) =>
    listRunsText(parts, { repository: run.repository, limit: 5, ...options });

  expect(await list({})).toMatch(new RegExp(`^RUN .*\\n${run.id}  Running .* red goal$`));
  expect(await list({ colour: true })).toContain("\x1b[36mRunning");
  expect(JSON.parse(await list({ json: true }))).toMatchObject([{ id: run.id, steps: 0 }]);
  expect(await list({ state: "queued" })).toBe("No runs match.");
  await expect(showRunText(parts, "none", false)).rejects.toThrow("There is no run none");
});

test("forge runs --state failed lists the runs of the dashboard's tab", async () => {
  const store = await embedded();
  const run = await seedRun(store);
  const request = { repository: run.repository, limit: 5, json: true, colour: false };
  const failed = async () =>
    JSON.parse(
      await listRunsText(
        { store, redactor },
        listRequestSchema.parse({ ...request, state: "failed" }),
      ),
    );

  expect(await failed()).toEqual([]);
  await run.finish("checks_fail");
  expect(await failed()).toMatchObject([{ id: run.id }]);
});

describe("the API", () => {
  const API_PATHS = [
    "/metrics",
    "/api/runs",
    "/api/runs/some-id/events",
    "/api/runs/some-id/patch",
  ];

  /** `faults` replace parts of the store. */
  async function routes({ adminToken = TOKEN, faults = {} } = {}) {
    const store = { ...(await embedded()), ...faults };
    const { app } = dashboard(store, { adminToken });

    const get = (path, authorization = `Bearer ${TOKEN}`) =>
      app.request(path, { headers: authorization ? { authorization } : {} });
    return { store, get, json: async (path) => (await get(path)).json() };
  }

  test("/healthz needs no token, and says whether deliveries can be stored", async () => {
    const healthy = await routes();
    const full = await routes({ faults: { canAccept: async () => false } });

    expect((await healthy.get("/healthz", null)).status).toBe(200);
    expect((await full.get("/healthz", null)).status).toBe(503);
  });

  test.each(API_PATHS)("%s takes only the admin token, as a bearer token", async (path) => {
    const { get } = await routes();

    for (const authorization of [null, "Bearer", `Bearer ${TOKEN}x`, TOKEN, `Basic ${TOKEN}`]) {
      const { status, headers } = await get(path, authorization);
      expect([status, headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    }
  });

  test.each(API_PATHS)("%s is closed when no admin token is set", async (path) => {
    const { get } = await routes({ adminToken: "" });
    const response = await get(path, "Bearer ");

    expect(response.status).toBe(403);
    expect(await response.text()).toContain("FORGE_ADMIN_TOKEN");
  });

  test("runs are listed newest first, filtered and in pages, without their requests", async () => {
    const { store, json } = await routes();
    const repository = "acme/listed";
    const older = await newRun(store, { repository });
    const newer = await newRun(store, { repository });
    await newRun(store);

    const list = (query) => json(`/api/runs?repository=${repository}&${query}`);

    expect(await list("")).toMatchObject([newer, older].map(({ id }) => ({ id, repository })));
    expect(await list("limit=1")).toMatchObject([{ id: newer.id }]);
    expect(await list(`before=${newer.id}`)).toMatchObject([{ id: older.id }]);
    expect(await list("state=finished")).toEqual([]);
    expect((await list(""))[0]).not.toHaveProperty("request");
  });

  test.each([
    ["/api/runs?limit=0", 400],
    ["/api/runs?limit=many", 400],
    ["/api/runs?state=lost", 400],
    ["/api/runs/unknown/events", 404],
    ["/api/runs/unknown/patch", 404],
    ["/api/unknown", 404],
  ])("%s is answered with %i and a reason", async (path, status) => {
    const response = await (await routes()).get(path);

    expect(response.status).toBe(status);
    expect(await response.json()).toEqual({ error: expect.any(String) });
  });

  test("a run's events are served, and its patch once one is saved, as plain text", async () => {
    const { store, get, json } = await routes();
    const { id, attempt } = await newRun(store);
    const patch = "+<b>bold</b>\n";
    expect((await get(`/api/runs/${id}/patch`)).status).toBe(404);

    await openEventLog(store, id, attempt).append(
      [{ type: "patch_saved", patch: "work.patch" }],
      [{ name: "work.patch", bytes: Buffer.from(patch) }],
    );
    const response = await get(`/api/runs/${id}/patch`);

    expect(await json(`/api/runs/${id}/events`)).toMatchObject([{ seq: 1, type: "patch_saved" }]);
    expect(await response.text()).toBe(patch);
    expect(response.headers.get("content-type")).toMatch(/^text\/plain/);
    expect(response.headers.get("x-content-type-options")).toBe("nosniff");
  });
});
