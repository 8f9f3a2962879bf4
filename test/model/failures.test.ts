import { describe, expect, test } from "vitest";
import { APIS, chatStream, converse, KEY, responsesStream } from "./conversation.js";

const error = (status, fields) => ({ status, body: { error: { message: "No.", ...fields } } });
const RESPONSES = { FORGE_MODEL_API: "responses" };

async function failureOf(step, env = {}) {
  const { server, failure } = await converse(() => step, env);
  return { ...(await failure()), tries: server.requests.length };
}

test.each([
  error(429, { type: "insufficient_quota" }),
  error(429, { code: "insufficient_quota" }),
  error(429, { code: "credit_balance_exhausted" }),
  error(429, { code: "organization_spend_limit_exceeded" }),
  error(429, { code: "project_spend_limit_exceeded" }),
  error(429, { code: "organization_usage_limit_exceeded" }),
  error(402, {}),
  error(400, { message: "Your credit balance is too low to access the API" }),
  { events: [{ error: { code: 402, message: "Add credits" } }] },
])("no money is not retried: %j", async (step) => {
  expect(await failureOf(step)).toMatchObject({ kind: "quota", tries: 1 });
});

test.each([
  error(401, {}),
  error(403, {}),
  { status: 400, body: [{ error: { code: 400, message: "API key not valid." } }] },
])("a refused key names its variable: %j", async (step) => {
  const message = expect.stringContaining("OPENAI_API_KEY");

  expect(await failureOf(step)).toEqual({ kind: "auth", message, tries: 1 });
});

test.each([
  error(400, { code: "context_length_exceeded" }),
  error(400, { message: "Your input exceeds the context window of this model." }),
  error(400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }),
  error(413, { type: "request_too_large" }),
  error(400, { metadata: { raw: '{"message":"prompt is too long"}' } }),
  error(500, { message: "the request exceeds the available context size" }),
  { status: 400, body: [{ error: { message: "The input token count (9) exceeds the maximum" } }] },
  { status: 400, body: { object: "error", message: "This model's maximum context length is 8" } },
  { status: 400, body: { error: "prompt too long; exceeded max context length" } },
  { status: 200, body: { error: { code: 400, message: "The maximum context length is 8" } } },
])("an overflow is recognised: %j", async (step) => {
  expect(await failureOf(step)).toMatchObject({ kind: "overflow", tries: 1 });
});

test.each([
  error(429, { message: "Quota exceeded for input token count per minute" }),
  error(413, { code: "rate_limit_exceeded", message: "request_too_large for this minute" }),
])("a rate limit that is worded like an overflow is retried: %j", async (step) => {
  expect(await failureOf(step)).toMatchObject({ kind: "unavailable", tries: 6 });
});

test("an error event and a failed response are classed like HTTP errors", async () => {
  const failed = (code) => responsesStream([], { status: "failed", error: { code, message: "" } });
  const event = { events: [{ type: "error", code: "insufficient_quota", message: "No." }] };

  expect(await failureOf(event, RESPONSES)).toMatchObject({ kind: "quota", tries: 1 });
  expect((await failureOf(failed("context_length_exceeded"), RESPONSES)).kind).toBe("overflow");
  expect((await failureOf(failed("invalid_prompt"), RESPONSES)).kind).toBe("rejected");
});

test.each([
  [[{ error: { message: "in an array" } }], "in an array"],
  [{ message: "bare" }, "bare"],
  [{ detail: [{ msg: "nested" }] }, '[{"msg":"nested"}]'],
  [{ odd: "shape" }, '{"odd":"shape"}'],
  ["plain\n\ttext", "plain text"],
])("the error body %j reaches the person", async (body, words) => {
  expect((await failureOf({ status: 400, body })).message).toContain(`(400: ${words})`);
});

test.each([
  [500, "tools param requires --jinja flag", "Start llama-server with --jinja."],
  [400, '"auto" tool choice requires --enable-auto-tool-choice', "Start vLLM"],
  [400, "Function tools with reasoning_effort: use /v1/responses", "FORGE_MODEL_API=responses"],
  [400, "Unsupported parameter: 'max_tokens'", "FORGE_MODEL_MAX_TOKENS_FIELD"],
  [400, "'reasoning.effort' does not support 'minimal'", "FORGE_MODEL_REASONING_EFFORT"],
  [404, "No such model", "Check FORGE_MODEL. Check OPENAI_BASE_URL"],
])("the refusal %i %s names its fix", async (status, message, fix) => {
  expect(await failureOf(error(status, { message }))).toEqual({
    kind: "rejected",
    message: expect.stringContaining(fix),
    tries: 1,
  });
});

describe.each(APIS)("over %s", (api) => {
  const env = { FORGE_MODEL_API: api };

  test.each(["<html>Welcome</html>", { hello: "world" }])(
    "the answer %j points at the base URL",
    async (body) => {
      const message = expect.stringContaining("OPENAI_BASE_URL");

      expect(await failureOf({ status: 200, body }, env)).toMatchObject({ message, tries: 1 });
    },
  );

  test("a filtered reply is not taken for an answer", async () => {
    const filtered = { status: "incomplete", incomplete_details: { reason: "content_filter" } };
    const step = api === "chat" ? chatStream([], "content_filter") : responsesStream([], filtered);

    expect((await failureOf(step, env)).message).toContain("content filter");
  });
});

test("the key is in no message, even where the message is cut", async () => {
  const message = `Bad key ${KEY}\n${"x".repeat(355)} ${KEY} ${KEY} ${"y".repeat(9000)}`;
  const { failure } = await converse(() => error(503, { message }));
  const said = [];

  said.push((await failure({ onRetry: ({ reason }) => void said.push(reason) })).message);

  expect(said).toHaveLength(6);
  for (const text of said) {
    expect(text).toMatch(/^.{400,520}$/);
    expect(text).not.toContain("sk-");
  }
});

test("a one-letter placeholder key does not garble the provider's words", async () => {
  const step = error(401, { message: "The key x has expired" });

  expect((await failureOf(step, { OPENAI_API_KEY: "x" })).message).toContain("[key] has expired");
});
