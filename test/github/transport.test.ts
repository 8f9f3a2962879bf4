import { setTimeout as sleep } from "node:timers/promises";
import nock from "nock";
import { afterEach, expect, test, vi } from "vitest";
import { rerunFailedJobs } from "../../src/github/actions.js";
import { commentOnce } from "../../src/github/comments.js";
import { AT_MOST_ONCE, connect, unless } from "../../src/github/transport.js";
import { appAt } from "./settings.js";

// Waits are recorded, not waited for.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original()),
  setTimeout: vi.fn(async () => {}),
}));

const BASE = "http://127.0.0.1:1";
const ISSUE = "/repos/acme/widgets/issues/1";
const COMMENTS = `${ISSUE}/comments`;
const at = { owner: "acme", repo: "widgets", issue_number: 1 };

nock.disableNetConnect();
const api = () => nock(BASE);
const octokit = connect(BASE, { header: async () => "token fixed", discard() {} });

const read = (client = octokit) => client.rest.issues.get(at);
const create = () => octokit.rest.issues.createComment({ ...at, body: "a", request: AT_MOST_ONCE });
const waits = () => sleep.mock.calls.map(([ms]) => ms);

afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  sleep.mockClear();
  vi.useRealTimers();

  expect(unused).toEqual([]);
});

/** A client of the real App, whose installation tokens are "token-1", "token-2" and so on. */
function openClient({ tokens }) {
  const expires_at = new Date(Date.now() + 3_600_000).toISOString();

  for (let count = 1; count <= tokens; count++) {
    api()
      .post("/app/installations/7/access_tokens", { repository_ids: [5] })
      .reply(201, { token: `token-${count}`, expires_at });
    api()
      .matchHeader("authorization", `token token-${count}`)
      .get("/repos/acme/widgets")
      .reply(200, {});
  }
  api().get("/app").reply(200, { slug: "forge" });
  api().get("/users/forge%5Bbot%5D").reply(200, { id: 9 });

  return appAt(BASE).open({ id: "5", installationId: "7", name: "acme/widgets", webUrl: BASE });
}

test("a read is repeated after a server error and after a lost connection", async () => {
  api().get(ISSUE).reply(502).get(ISSUE).replyWithError("reset").get(ISSUE).reply(200, { id: 1 });

  expect((await read()).data).toEqual({ id: 1 });
  expect(waits()).toEqual([500, 2000]);
});

test("a read that keeps failing is given up as transient", async () => {
  api().get(ISSUE).times(4).reply(503);

  await expect(read()).rejects.toMatchObject({ status: 503, transient: true });
});

test("a create is not repeated after a server error", async () => {
  api().post(COMMENTS).reply(502);

  await expect(create()).rejects.toMatchObject({ status: 502, transient: true });
  expect(waits()).toEqual([]);
});

test("a GraphQL mutation that must happen at most once is not repeated either", async () => {
  api().post("/graphql").reply(502);

  await expect(octokit.graphql("mutation { a }", { request: AT_MOST_ONCE })).rejects.toMatchObject({
    status: 502,
  });
  expect(waits()).toEqual([]);
});

test("a comment that was made despite an error is found, and not made again", async () => {
  const client = await openClient({ tokens: 1 });
  const comments = [];

  api()
    .get(COMMENTS)
    .query(true)
    .twice()
    .reply(200, () => comments);
  api()
    .post(COMMENTS)
    .reply(502, (_path, { body }) => {
      comments.push({ id: 3, body, user: { login: "forge[bot]", type: "Bot" } });
      return {};
    });

  expect(await commentOnce(client, 1, "greeting", "Hello")).toMatchObject({ id: "3", own: true });
});

test.each([
  [403, { "retry-after": "7" }, 7000],
  [429, { "retry-after": "7" }, 7000],
  [403, {}, 60_000],
])(
  "a secondary rate limit (%i, %j) is waited out, also by a create",
  async (status, headers, ms) => {
    const message = "You have exceeded a secondary rate limit.";
    api().post(COMMENTS).reply(status, { message }, headers).post(COMMENTS).reply(201, {});

    expect((await create()).status).toBe(201);
    expect(waits()).toEqual([ms]);
  },
);

function spentUntil(seconds) {
  vi.useFakeTimers({ toFake: ["Date"], now: 1_000_000_000 });
  return { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(1_000_000 + seconds) };
}

test("the primary rate limit is waited out when it resets soon", async () => {
  api().get(ISSUE).reply(403, { message: "API rate limit exceeded" }, spentUntil(30));
  api().get(ISSUE).reply(200, {});

  await read();
  expect(waits()).toEqual([31_000]);
});

test("GraphQL's rate limit, which comes with status 200, is waited out or left to the caller", async () => {
  const limited = { errors: [{ type: "RATE_LIMITED", message: "API quota exceeded." }] };
  const mutate = () => octokit.graphql("mutation { a }", { request: AT_MOST_ONCE });

  api().post("/graphql").reply(200, limited, { "retry-after": "7" });
  api()
    .post("/graphql")
    .reply(200, { data: { a: 1 } });
  expect(await mutate()).toEqual({ a: 1 });
  expect(waits()).toEqual([7000]);

  api().post("/graphql").reply(200, limited, { "retry-after": "900" });
  await expect(mutate()).rejects.toMatchObject({ transient: true, waitMs: 900_000 });

  api()
    .post("/graphql")
    .reply(200, { errors: [{ type: "NOT_FOUND", message: "No such node" }] });
  await expect(mutate()).rejects.toThrow("No such node");
});

test("a long rate limit is left to the caller, and is never taken for a refusal", async () => {
  api().get(ISSUE).reply(403, { message: "API rate limit exceeded" }, spentUntil(1800));

  await expect(unless([403], read())).rejects.toMatchObject({ transient: true, waitMs: 1_801_000 });
  expect(waits()).toEqual([]);
});

test("a re-run that GitHub refuses is an answer and is asked for once, but a rate limit is none", async () => {
  const client = { octokit, at: { owner: "acme", repo: "widgets" } };
  const asked = () => api().post("/repos/acme/widgets/actions/runs/3/rerun-failed-jobs");

  asked().reply(403, { message: "Resource not accessible by integration" });
  expect(await rerunFailedJobs(client, "3")).toBe(false);
  expect(waits()).toEqual([]);

  asked().reply(403, { message: "API rate limit exceeded" }, { "retry-after": "900" });
  await expect(rerunFailedJobs(client, "3")).rejects.toMatchObject({ transient: true });

  asked().reply(201, {});
  expect(await rerunFailedJobs(client, "3")).toBe(true);
});

test("a missing permission is named, and not retried", async () => {
  const headers = { "x-accepted-github-permissions": "issues=read" };
  api().get(ISSUE).reply(403, { message: "Resource not accessible by integration" }, headers);

  await expect(read()).rejects.toMatchObject({
    message: expect.stringContaining("needs issues=read"),
    transient: false,
  });
});

test("a refused token is replaced by a fresh one, which is then kept", async () => {
  const client = await openClient({ tokens: 2 });
  api().matchHeader("authorization", "token token-1").get(ISSUE).reply(401);
  api().matchHeader("authorization", "token token-2").get(ISSUE).twice().reply(200, {});

  expect((await read(client.octokit)).status).toBe(200);
  expect((await read(client.octokit)).status).toBe(200);
});

test("a wrong App key fails at once, and says what to check", async () => {
  api().get("/app").reply(401, { message: "A JSON web token could not be decoded" });

  await expect(appAt(BASE).describe()).rejects.toThrow("Check APP_ID, PRIVATE_KEY");
  expect(waits()).toEqual([]);
});

test("a token that lacks a permission is not used again, and lost access is no answer", async () => {
  const client = await openClient({ tokens: 1 });
  api().get(ISSUE).reply(403, { message: "Resource not accessible by integration" });
  api().post("/app/installations/7/access_tokens").reply(404);

  expect(await unless([403], read(client.octokit))).toBeUndefined();
  await expect(unless([404], read(client.octokit))).rejects.toMatchObject({ reason: "gone" });
});
