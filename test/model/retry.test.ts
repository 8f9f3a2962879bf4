import { describe, expect, test } from "vitest";
import { createModel } from "../../src/model/client.js";
import { APIS, chatStream, chunk, converse, responsesStream } from "./conversation.js";

const RESPONSES = { FORGE_MODEL_API: "responses" };
const halfChat = chunk({ content: "Hal" });
const halfResponse = { type: "response.output_text.delta", delta: "Hal" };

test.each([
  ...[408, 409, 429, 500, 503, 529].map((status) => [`a ${status}`, { status }, {}]),
  ["a 200 with an error body", { status: 200, body: { error: { message: "Busy" } } }, {}],
  ["an empty 200", { status: 200 }, {}],
  ["an error inside a stream", { events: [halfChat, { error: { message: "Busy" } }] }, {}],
  ["an error as the finish reason", chatStream([{ content: "Hal" }], "error"), {}],
  ["a stream with no finish reason", { events: [halfChat, "[DONE]"] }, {}],
  ["a stream cut inside an event", { events: [halfChat, '{"choi'] }, {}],
  ["a dropped connection", { events: [halfChat], end: "drop" }, {}],
  ["a stream with no final response", { events: [halfResponse] }, RESPONSES],
  ["a dropped response", { events: [halfResponse], end: "drop" }, RESPONSES],
  [
    "a failed response",
    responsesStream([], { status: "failed", error: { code: "server_error" } }),
    RESPONSES,
  ],
])("after %s the same request is sent again, and nothing partial is kept", async (_, step, env) => {
  const { turn, body } = await converse([step, { text: "Whole" }], env);

  expect((await turn()).text).toBe("Whole");
  expect(body(1)).toEqual(body(0));
});

test("by default it gives up after six tries, announcing each retry", async () => {
  const busy = { status: 503, body: "Busy", headers: { "retry-after-ms": "0" } };
  const { server, settings, failure } = await converse(() => busy);
  const retries = [];

  const onRetry = (retry) => void retries.push(retry);
  const reason = "The model provider is busy or failing (503: Busy)";

  expect(await failure({ onRetry }, createModel(settings))).toEqual({
    kind: "unavailable",
    message: `${reason}, after 6 tries. Try again later.`,
  });
  expect(retries).toEqual(Array(5).fill({ reason, waitMs: 0 }));
  expect(server.requests).toHaveLength(6);
});

test.each([
  [{ "retry-after-ms": "250", "retry-after": "9" }, 250, 250],
  [{ "retry-after": "9" }, 9000, 9000],
  [{ "retry-after": "86400" }, 60_000, 60_000],
  [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, 60_000, 60_000],
  [{ "retry-after": "Sat, 01 Jan 2000 00:00:00 GMT" }, 1500, 2000],
  [{ "retry-after": "soon" }, 1500, 2000],
])("with %j the first wait is %i to %i ms", async (headers, least, most) => {
  const { settings, failure } = await converse([{ status: 429, headers }]);
  const stop = new AbortController();

  const onRetry = ({ waitMs }) => stop.abort(waitMs);
  await failure({ signal: stop.signal, onRetry }, createModel(settings));

  expect(stop.signal.reason).toBeGreaterThanOrEqual(least);
  expect(stop.signal.reason).toBeLessThanOrEqual(most);
});

test("a stop ends an hour's wait", async () => {
  const { server, settings, failure } = await converse([{ status: 503 }]);
  const stop = new AbortController();

  const onRetry = () => void setTimeout(() => stop.abort(), 10);
  const { kind } = await failure({ signal: stop.signal, onRetry }, createModel(settings, [3.6e6]));

  expect([kind, server.requests.length]).toEqual(["aborted", 1]);
});

test("nothing is sent after a stop", async () => {
  const { server, failure } = await converse([{}]);

  expect((await failure({ signal: AbortSignal.abort() })).kind).toBe("aborted");
  expect(server.requests).toEqual([]);
});

test("an error from the retry callback is the caller's, and ends the request", async () => {
  const { turn } = await converse([{ status: 503 }, {}]);

  await expect(turn({ onRetry: () => Promise.reject(new Error("Mine")) })).rejects.toThrow("Mine");
});

test("a lost connection is reported by its code, without the address", async () => {
  const { failure } = await converse(() => ({ events: [], end: "drop" }));

  const { message } = await failure();

  expect(message).toMatch(/connection to the model failed \([A-Z_]+\).*OPENAI_BASE_URL/);
  expect(message).not.toContain("127.0.0.1");
});

describe.each(APIS)("over %s", (api) => {
  const stalled = { events: [api === "chat" ? halfChat : halfResponse], end: "hang" };

  test("a stop ends a stream, and half a reply is not taken for a whole", async () => {
    const stop = new AbortController();
    const step = () => {
      setTimeout(() => stop.abort(), 30);
      return stalled;
    };
    const { failure } = await converse([step], { FORGE_MODEL_API: api });

    expect((await failure({ signal: stop.signal })).kind).toBe("aborted");
  });

  test.each([
    ["headers", () => new Promise(() => {})],
    ["body", () => stalled],
  ])("the deadline covers the wait for the %s, and is tried only twice", async (_, script) => {
    const env = { FORGE_MODEL_API: api, FORGE_MODEL_TIMEOUT_SECONDS: "0.1" };
    const { failure } = await converse(script, env);

    expect(await failure()).toEqual({
      kind: "unavailable",
      message: expect.stringMatching(/0\.1 s, after 2 tries.*FORGE_MODEL_TIMEOUT_SECONDS/),
    });
  });
});
