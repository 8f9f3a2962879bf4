import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { Webhooks } from "@octokit/webhooks";
import { expect, onTestFinished, test } from "vitest";
import { createRoutes } from "../../../src/server/dashboard/routes.js";
import { listen } from "../../../src/server/listen.js";
import { registerHandlers } from "../../../src/server/webhooks/app.js";
import { CI_EVENTS, hintOf } from "../../../src/server/webhooks/ci-triggers.js";
import { WEBHOOK_PATH, webhookEndpoint } from "../../../src/server/webhooks/endpoint.js";
import { triggerOf } from "../../../src/server/webhooks/triggers.js";
import { markHandled, readDelivery } from "../../../src/store/queries/deliveries.js";
import { appAt, newPrivateKey, WEBHOOK_SECRET } from "../../github/settings.js";
import { bothDatabases, log } from "../../store/stores.js";
import { EXAMPLES, examplesOf, isSubscribed, saying } from "./examples.js";

const LIMIT = 25 * 1024 * 1024;

const { embedded } = bothDatabases();
const privateKey = newPrivateKey();
const [labelled] = examplesOf("issues.labeled");

/** `faults` replace parts of the store. */
async function serve(faults = {}) {
  const store = { ...(await embedded()), ...faults };
  // Handlers call no API, so nothing needs to listen there.
  const { probot } = appAt("http://127.0.0.1:1", privateKey);
  const endpoint = await webhookEndpoint(probot, store);
  registerHandlers(probot, store, log);

  const address = { host: "127.0.0.1", port: 0 };
  const { server, url } = await listen(address, endpoint, createRoutes({ store, log }));
  onTestFinished(() => void server.close().closeAllConnections());

  async function deliver({ name, payload }, options = {}) {
    const { id = randomUUID(), secret = WEBHOOK_SECRET, body = JSON.stringify(payload) } = options;
    const headers = {
      "content-type": "application/json",
      "x-github-event": name,
      "x-github-delivery": id,
      ...(secret && { "x-hub-signature-256": await new Webhooks({ secret }).sign(body) }),
    };

    const response = await fetch(url + WEBHOOK_PATH, { method: "POST", headers, body });
    const text = await response.text();
    return { status: response.status, text, stored: await readDelivery(store.db, id) };
  }

  return { store, deliver, url: url + WEBHOOK_PATH };
}

test("every sample of every event is accepted, and only triggers are stored", async () => {
  const { deliver } = await serve();
  let triggers = 0;

  for (const example of EXAMPLES.map((it) => saying("/forge run Größe 🛠", it))) {
    const { status, stored } = await deliver(example);
    const event = `${example.name}.${example.payload.action}`;

    expect(status, event).toBe(200);
    const isCi = CI_EVENTS.includes(event) || CI_EVENTS.includes(example.name);
    const trigger = isSubscribed(example) ? triggerOf(example) : undefined;
    expect(stored?.trigger, event).toEqual(isCi ? hintOf(example) : trigger);
    if (stored) triggers++;
  }

  expect(triggers).toBeGreaterThan(20);
});

test("a redelivery is accepted and changes nothing", async () => {
  const { store, deliver } = await serve();
  const id = randomUUID();

  await deliver(labelled, { id });
  await markHandled(store.db, id);
  const handled = await readDelivery(store.db, id);

  expect(handled.handledAt).not.toBeNull();
  expect(await deliver(labelled, { id })).toMatchObject({ status: 200, stored: handled });
});

test("an issue whose text has a NUL or half a surrogate pair is stored", async () => {
  const { deliver } = await serve();
  const [example] = examplesOf("issues.labeled");
  example.payload.issue.body = "a\0b\ud83d";

  expect(await deliver(example)).toMatchObject({ status: 200, stored: { event: "issues" } });
});

test.each([
  ["a wrong signature", { secret: "another-secret" }],
  ["no signature", { secret: "" }],
  ["a body that is not JSON", { body: "payload=%7B%7D" }],
])("a delivery with %s is refused and not stored", async (_what, options) => {
  const { deliver } = await serve();

  expect(await deliver(labelled, options)).toMatchObject({ status: 400, stored: undefined });
});

test.each([
  ["declared", { "content-length": LIMIT + 1 }, 1],
  ["streamed", { "transfer-encoding": "chunked" }, LIMIT + 1],
])("an oversized body is refused before it ends, when %s", async (_how, headers, bytes) => {
  const { url, deliver } = await serve();

  const outgoing = request(url, { method: "POST", headers });
  outgoing.on("error", () => {}).write(Buffer.alloc(bytes, " "));
  const [response] = await once(outgoing, "response");
  outgoing.destroy();

  expect(response.statusCode).toBe(413);
  expect((await deliver(labelled)).status).toBe(200);
});

test.each([
  ["has no room", { canAccept: async () => false }],
  ["fails", { transaction: () => Promise.reject(new Error("private detail")) }],
])("when the store %s, GitHub is told so and no more", async (_what, faults) => {
  const { deliver } = await serve(faults);
  const { status, text, stored } = await deliver(labelled);

  expect({ status, stored }).toEqual({ status: 503, stored: undefined });
  expect(text).not.toContain("private detail");
});

test("a delivery that a relay wrote anew passes with GitHub's signature, and a changed one does not", async () => {
  const { url } = await serve();
  const issue = { ...labelled.payload.issue, body: "\u001b[31mRed, and no escape: \\u001b" };
  const relayed = JSON.stringify({ ...labelled.payload, issue });
  const original = relayed.replace("\\u001b[", "\\u001B[");

  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": await new Webhooks({ secret: WEBHOOK_SECRET }).sign(original),
  };
  const statusOf = async (body) => (await fetch(url, { method: "POST", headers, body })).status;

  expect(await statusOf(relayed)).toBe(200);
  expect(await statusOf(original)).toBe(200);
  expect(await statusOf(relayed.replace("Red", "Blue"))).toBe(400);
});
