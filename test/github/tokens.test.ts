import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { loadConfig } from "../../src/app/dispatch/context.js";
import { readRemote } from "../../src/app/shared/transfers.js";
import { apiUrlOf } from "../../src/config/operator.js";
import { createGitHubApp } from "../../src/github/app.js";
import { proxiedFetch } from "../../src/github/proxy.js";
import { canWrite } from "../../src/github/repository.js";
import { createRedactor } from "../../src/text/redact.js";
import { listBranches } from "../../src/workspace/remote.js";
import { log } from "../store/stores.js";
import { startGitHub } from "../support/github/index.js";
import { tempDir } from "../support/temp.js";
import { appSettings } from "./settings.js";

// A wait only moves the clock, which the stand-in reads too.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original()),
  setTimeout: vi.fn(async (ms) => void vi.setSystemTime(Date.now() + ms)),
}));

afterEach(() => {
  vi.useRealTimers();
  sleep.mockClear();
});

async function setUp(files = { ".github/forge.yml": "approval: diff\n" }) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const github = await startGitHub({ dir: join(tempDir(), "github") });
  onTestFinished(() => github.close());

  const repo = await github.createRepository({ files });
  const app = createGitHubApp(appSettings(github), createRedactor([]), log);

  const { fullName: name, cloneUrl } = repo;
  const ids = { id: String(repo.id), installationId: String(repo.installationId) };
  return { github, app, open: () => app.open({ ...ids, name, cloneUrl, webUrl: github.url }) };
}

const branchesOf = (client) => readRemote(client, (remote) => listBranches(remote, ""));

test.each([
  [401, 12_000, /./],
  [403, 12_000, /./],
  [404, 12_000, /./],
  [404, 4000, /contents|permission|\.git/],
  [401, 4000, /contents|permission|\.git/],
])("tokens that get %i for %i ms on %s change no answer", async (status, ms, path) => {
  const { github, open } = await setUp();
  github.lagTokens({ ms, status, path });
  const client = await open();

  // The queue tries a delivery again after a transient error.
  const config = await loadConfig(client).catch((error) => error.transient && loadConfig(client));
  expect(config).toMatchObject({ config: { approval: "diff" } });
  expect(await canWrite(client, "maintainer")).toBe(true);
  expect(await branchesOf(client)).toEqual(["main"]);
});

test("git's token is kept, and is waited for while only git refuses it", async () => {
  const { github, open } = await setUp();
  github.lagTokens({ ms: 15_000, path: /\.git/ });
  const client = await open();

  expect([await branchesOf(client), await branchesOf(client)]).toEqual([["main"], ["main"]]);
  expect(github.tokens.filter(({ permissions }) => !permissions.issues)).toHaveLength(1);
});

test("a token that is never accepted is an outage, and no answer", async () => {
  const { github, open } = await setUp();
  const client = await open();
  github.expireTokens();
  github.lagTokens({ ms: 3_000_000, status: 404 });

  await expect(canWrite(client, "maintainer")).rejects.toMatchObject({ transient: true });
});

test("the defaults hold only where there is no forge.yml, never where it could not be read", async () => {
  const none = await setUp({ "README.md": "None\n" });
  expect(await loadConfig(await none.open())).toMatchObject({ config: { approval: "none" } });
  expect(sleep).not.toHaveBeenCalled();

  const hidden = await setUp();
  hidden.github.fail({ path: /forge\.yml$/, status: 404 });
  await expect(loadConfig(await hidden.open())).rejects.toMatchObject({ transient: true });

  const huge = await setUp({ ".github/forge.yml": `approval: diff\n${"#".repeat(2 ** 20)}` });
  expect((await loadConfig(await huge.open())).why).toContain("at most 1 MB");
});

test("an App that an enterprise owns is known to be internal", async () => {
  const { github, app } = await setUp();
  github.giveAppToEnterprise("acme-corp");

  expect(await app.describe()).toMatchObject({ owner: undefined, internal: true });
});

test.each([
  [undefined, "https://api.github.com"],
  ["acme.ghe.com", "https://api.acme.ghe.com"],
  ["api.acme.ghe.com", "https://api.acme.ghe.com"],
  ["ghe.acme.com", "https://ghe.acme.com/api/v3"],
])("the API of %s is at %s", (host, url) => {
  expect(apiUrlOf(host, "https")).toBe(url);
});

test("calls go through the operator's proxy, unless NO_PROXY names the server", async () => {
  const server = createServer((_request, response) => response.end("Through"));
  const asked = [];

  // The proxy tunnels to its own port, whichever host it is asked for.
  server.on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(server.address().port, "127.0.0.1")).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const env = { HTTP_PROXY: `http://127.0.0.1:${server.address().port}` };
  const url = "http://github.invalid/api/v3";

  expect(await (await proxiedFetch(url, env)(url)).text()).toBe("Through");
  expect(asked).toEqual(["github.invalid:80"]);
  expect(proxiedFetch(url, { ...env, NO_PROXY: "github.invalid" })).toBeUndefined();
});
