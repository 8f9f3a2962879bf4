import { expect, test } from "vitest";
import { createRoutes } from "../../src/dashboard/routes.js";
import { openEventLog } from "../../src/store/event-log.js";
import { bothDatabases, log, newRun } from "../store/stores.js";
import { redactor, TOKEN } from "./seed.js";

const API_PATHS = ["/metrics", "/api/runs", "/api/runs/some-id/events", "/api/runs/some-id/patch"];

const { embedded } = bothDatabases();

/** `faults` replace parts of the store. */
async function routes({ adminToken = TOKEN, faults = {} } = {}) {
  const store = { ...(await embedded()), ...faults };
  const app = createRoutes({ store, adminToken, redactor, log });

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
