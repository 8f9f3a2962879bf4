import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse } from "dotenv";
import { expect, onTestFinished, test } from "vitest";
import { setup } from "../../src/cli/setup.js";
import { parseModelSettings } from "../../src/config/model.js";
import { parseAppSettings } from "../../src/config/operator.js";
import { readAppTemplate } from "../../src/github/manifest.js";
import { browserTest, openPage } from "../support/browser.js";
import { until } from "../support/forge-process.js";
import { writeFiles } from "../support/git.js";
import { startGitHub } from "../support/github/index.js";
import { call, startScriptedModel } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";

const READY = call("report_ready", { message: "ready" });
const KEY = "model-key-0123456789";
const REGISTERED = "APP_ID=7\nPRIVATE_KEY_PATH=key.pem\n";

async function startRelay() {
  const relay = { requests: [] };
  const server = createServer((request, response) => {
    relay.requests.push(request.url);
    response.writeHead(307, { location: `${relay.url}/channel` }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}` });
}

const post = (url, fields = {}) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });

async function begin({ file, env = {}, steps = [READY] } = {}) {
  const cwd = tempDir();
  const [relay, model] = await Promise.all([startRelay(), startScriptedModel(steps)]);
  onTestFinished(model.close);
  if (file) writeFiles(cwd, { ".env": file(model) });

  const printed = [];
  const ended = setup({ relay: relay.url }, { cwd, env, print: (text) => printed.push(text) });
  const link = await until("the link", () => /http:\S+/.exec(printed[0] ?? "")?.[0]);
  const envFile = join(cwd, ".env");

  return {
    ...{ relay, model, printed, ended, link, envFile },
    saved: () => parse(readFileSync(envFile)),
    async finish(fields = {}) {
      const page = await post(`${link}/model`, { endpoint: model.url, model: "small", ...fields });
      expect(page.status).toBe(200);
      const text = await page.text();
      await ended;
      return text;
    },
  };
}

async function openGitHub() {
  const github = await startGitHub({ dir: tempDir() });
  onTestFinished(github.close);
  return github;
}

/** Does what a browser would, up to the address that GitHub sends it back to. */
async function visitGitHub(link, github, fields) {
  const formIn = async (response) => {
    const page = await response.text();
    const manifest = /name="manifest" value="([^"]*)"/.exec(page)?.[1].replaceAll("&quot;", '"');
    return { action: /action="([^"]*)"/.exec(page)[1], manifest };
  };

  const { action, manifest } = await formIn(
    await post(`${link}/app`, { server: github.url, ...fields }),
  );
  const confirmation = await formIn(await post(action, { manifest }));
  const back = (await post(github.url + confirmation.action)).headers.get("location");

  return { action, manifest: JSON.parse(manifest), back };
}

browserTest(
  "a person with a laptop gets from the link to a .env that Forge can start on",
  async () => {
    const github = await openGitHub();
    const refusal = { status: 401, body: { error: { message: "<img src=x> is no key" } } };
    const session = await begin({ file: () => "PORT=4000\n", steps: [refusal, READY] });
    const { link, relay, model, envFile, saved, printed } = session;
    const { page, problems } = await openPage();
    const press = (name) => page.getByRole("button", { name }).click();

    await page.goto(link);
    await page.getByLabel("Organisation").fill("acme");
    await page.getByLabel("Through a channel").check();
    await page.getByText("GitHub Enterprise Server").click();
    await page.getByLabel("Host").fill(github.url);
    await press("Continue");
    await page.getByText("approval: diff").waitFor();
    await press("Continue to");
    await press("Create GitHub App for acme");

    await page.getByLabel("Endpoint").fill(model.url);
    await page.getByLabel("Model").fill("small");
    await page.getByLabel("API key").fill("wrong");
    await press("Try and save");

    expect(await page.getByRole("alert").innerText()).toContain("<img src=x> is no key");
    expect(saved().APP_ID).toBe(github.env.APP_ID);
    expect(saved().FORGE_MODEL).toBeUndefined();

    await page.getByLabel("API key").fill(KEY);
    await press("Try and save");
    const install = await page.getByRole("link", { name: "Install the App" }).getAttribute("href");
    await session.ended;

    expect(install).toBe(`${github.url}/github-apps/forge/installations/new`);
    expect(parseAppSettings(saved())).toMatchObject({
      port: 4000,
      webhookProxyUrl: `${relay.url}/channel`,
      adminToken: expect.stringMatching(/^\w{48}$/),
    });
    expect(saved()).toMatchObject({ FORGE_MODEL: "small", OPENAI_API_KEY: KEY });
    expect(statSync(envFile).mode & 0o777).toBe(0o600);
    expect(printed.join()).toContain("with the repository's secrets");
    expect(problems).toEqual([]);
    await expect(fetch(link)).rejects.toThrow();
  },
);

browserTest("a slip, and going back, lose nothing on the way to a .env for Claude", async () => {
  const github = await openGitHub();
  const refusal = { status: 401, body: { error: { message: "No such key" } } };
  const { link, model, saved, ended } = await begin({ steps: [refusal, READY] });
  const { page, problems } = await openPage();
  const press = (name) => page.getByRole("button", { name }).click();
  const address = page.getByLabel("Public address", { exact: true });
  const typed = () =>
    page
      .locator("input:checked, input:not([type=radio])")
      .evaluateAll((all) => all.map((it) => it.value));

  await page.goto(link);
  await page.getByLabel("Organisation").fill("acme");
  await page.getByLabel("At a public address").check();
  await address.fill("https//forge.test");
  await page.getByText("GitHub Enterprise Server").click();
  await page.getByLabel("Host").fill(github.url);
  await press("Continue");
  expect(await page.getByRole("alert").innerText()).toContain('"https//forge.test" is not a web');
  await page.goBack();
  expect(await typed()).toEqual(["acme", "address", "https//forge.test", github.url]);

  // Back from GitHub, and back again from the hand-over.
  await address.fill("https://forge.test");
  await press("Continue");
  await press("Continue to");
  await page.getByText("Create GitHub App for acme").waitFor();
  await page.goBack();
  await page.getByText("https://forge.test/api/github/webhooks").waitFor();
  await page.goBack();
  expect(await typed()).toEqual(["acme", "address", "https://forge.test", github.url]);

  for (const name of ["Continue", "Continue to", "Create GitHub App for acme"]) await press(name);
  await page.getByLabel("Messages API").check();
  await page.getByLabel("Endpoint").fill(model.url);
  await page.getByLabel("Model").fill("claude");
  await page.getByLabel("API key").fill(KEY);
  await press("Try and save");
  await page.getByText("No such key").waitFor();
  await page.goBack();
  expect(await typed()).toEqual(["messages", model.url, "claude", KEY]);

  await press("Try and save");
  await page.getByText("claude called a tool").waitFor();
  await ended;

  expect(model.requests[1]).toMatchObject({ api: "messages", headers: { "x-api-key": KEY } });
  expect(parseModelSettings(saved())).toMatchObject({
    api: "messages",
    name: "claude",
    apiKey: KEY,
  });
  expect(saved()).not.toHaveProperty("OPENAI_API_KEY");
  expect(parseAppSettings(saved())).toMatchObject({
    privateKey: github.env.PRIVATE_KEY,
    publicUrl: "https://forge.test",
  });
  expect(problems).toEqual([]);
});

test("the other API at the same endpoint gets none of the first one's key", async () => {
  const file = ({ url }) =>
    `${REGISTERED}FORGE_MODEL_API=messages\nANTHROPIC_BASE_URL=${url}\nANTHROPIC_API_KEY=${KEY}\n`;
  const { link, model, saved, finish } = await begin({ file });

  expect(await (await fetch(link)).text()).toMatch(/value="messages" required\s+checked/);
  await finish({ api: "openai" });

  expect(JSON.stringify(model.requests[0].headers)).not.toContain(KEY);
  expect(parseModelSettings(saved())).toMatchObject({ api: "chat", apiKey: undefined });
});

test("a server's App is registered from app.yml, and only with the state that was sent", async () => {
  const github = await openGitHub();
  const { link, relay, envFile, saved, finish } = await begin({ env: { WEBHOOK_SECRET: "old" } });
  const address = "forge.example.com/api/github/webhooks/";

  const { action, manifest, back } = await visitGitHub(link, github, { reach: "address", address });

  expect(new URL(action).pathname).toBe("/settings/apps/new");
  expect(manifest).toMatchObject({
    ...readAppTemplate(),
    name: expect.stringMatching(/^Forge \w+$/),
    public: false,
    hook_attributes: { url: "https://forge.example.com/api/github/webhooks" },
  });

  for (const forged of [back.replace(/state=\w+/, "state=other"), back.replace(/&state=\w+/, "")]) {
    const refusal = await fetch(forged);
    expect(refusal.status).toBe(403);
    expect(await refusal.text()).not.toContain(new URL(link).pathname);
  }
  expect(existsSync(envFile)).toBe(false);

  expect((await fetch(back)).url).toBe(link);
  expect(parseAppSettings(saved())).toMatchObject({
    privateKey: github.env.PRIVATE_KEY,
    webhookSecret: github.env.WEBHOOK_SECRET,
    githubApiUrl: github.apiUrl,
    publicUrl: "https://forge.example.com",
    webhookProxyUrl: undefined,
  });
  expect(await finish()).toContain("Your shell sets WEBHOOK_SECRET");
  expect(relay.requests).toEqual([]);
});

test("the keys outlast a failure of GitHub, and then one of the disk", async () => {
  const github = await openGitHub();
  const { link, envFile, saved, finish } = await begin();
  const { back } = await visitGitHub(link, github, { reach: "relay" });

  github.fail({ path: /conversions/, status: 502 });
  expect(await (await fetch(back)).text()).toMatch(/did not hand over the keys.*reload/);

  mkdirSync(envFile);
  expect(await (await fetch(back)).text()).toMatch(/\.env: it is a folder.*reload/);

  rmdirSync(envFile);
  expect((await fetch(back)).url).toBe(link);
  expect(saved().APP_ID).toBe(github.env.APP_ID);
  await finish();
});

test("wrong answers come back with advice, and nothing works without the link", async () => {
  const { link, relay, model, finish } = await begin({ file: () => REGISTERED });

  for (const [fields, advice] of [
    [{}, "Choose how GitHub reaches Forge"],
    [{ reach: "address" }, "such as https://forge.example.com"],
    [{ reach: "address", address: "http://localhost:3000" }, "cannot reach localhost"],
    [{ reach: "relay", server: "ftp://x" }, "such as github.example.com"],
    [{ reach: "relay", organisation: '"><b>' }, 'value="&quot;&gt;&lt;b&gt;"'],
  ]) {
    const page = await post(`${link}/app`, fields);
    expect([page.status, await page.text()]).toEqual([400, expect.stringContaining(advice)]);
  }

  const { origin, hostname } = new URL(link);
  expect(hostname).toBe("127.0.0.1");
  expect((await fetch(origin)).status).toBe(404);
  expect((await post(`${origin}/model`, { endpoint: model.url, model: "x" })).status).toBe(404);
  expect([relay.requests, model.requests]).toEqual([[], []]);
  await finish();
});

test("with an App set, only the model is asked for, and its key is kept but not shown", async () => {
  const file = ({ url }) => `${REGISTERED}OPENAI_BASE_URL=${url}\nOPENAI_API_KEY=${KEY}\n`;
  const { link, model, envFile, finish } = await begin({ file });

  const page = await (await fetch(link)).text();
  await finish();

  expect(page).toContain("Choose a model");
  expect(page).not.toContain(KEY);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(readFileSync(envFile, "utf8")).toBe(`${file(model)}FORGE_MODEL=small\n`);
});

test("a key is not sent to a new endpoint, and a model that fails can still be saved", async () => {
  const file = () => `${REGISTERED}OPENAI_API_KEY=${KEY}\n`;
  const { link, model, saved, finish } = await begin({ file, steps: [{ text: "Ready." }] });

  const refusal = await post(`${link}/model`, { endpoint: model.url, model: "small" });
  expect(await refusal.text()).toMatch(/did not call the tool.*Save without trying/s);
  expect(JSON.stringify(model.requests[0].headers)).not.toContain(KEY);
  expect(saved().FORGE_MODEL).toBeUndefined();

  expect(await finish({ untried: "yes" })).toContain("without a successful trial");
  expect(saved()).toMatchObject({ FORGE_MODEL: "small", OPENAI_API_KEY: "" });
});

test.each([
  [{ port: "http" }, /--port takes a number/],
  [{ relay: "smee" }, /--relay takes/],
])("setup with %j says what is wrong", async (options, words) => {
  await expect(setup(options, { cwd: tempDir(), env: {} })).rejects.toThrow(words);
});
