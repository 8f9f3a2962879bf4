import { expect, test } from "vitest";
import { parseModelSettings } from "../../src/config/model.js";
import { createModel } from "../../src/model/client.js";
import { chatStream, chunk, converse, responsesStream } from "./conversation.js";

const cache = { cached_tokens: 600, cache_write_tokens: 300 };
const USAGE = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: cache };
const PRICES = { FORGE_MODEL_PRICE_INPUT: "2", FORGE_MODEL_PRICE_OUTPUT: "10" };
const ALL_PRICES = {
  ...PRICES,
  FORGE_MODEL_PRICE_CACHE_READ: "0.2",
  FORGE_MODEL_PRICE_CACHE_WRITE: "4",
};

const reporting = (usage) => chatStream([{ content: "Hi" }], "stop", usage);
const replyTo = async (step, env = {}) => (await converse([step], env)).turn();
const microdollars = ({ costUsd }) => costUsd && Math.round(costUsd * 1e6);

test("cache reads and writes are part of the input, each at its own price", async () => {
  const usage = { input_tokens: 1000, output_tokens: 100, input_tokens_details: cache };
  const replies = [
    await replyTo(reporting(USAGE), ALL_PRICES),
    await replyTo(responsesStream([], { usage }), { ...ALL_PRICES, FORGE_MODEL_API: "responses" }),
  ];

  for (const reply of replies) {
    expect(reply.usage).toEqual({ inputTokens: 1000, outputTokens: 100, cachedTokens: 600 });
    expect(microdollars(reply)).toBe(100 * 2 + 600 * 0.2 + 300 * 4 + 100 * 10);
  }
});

test("DeepSeek's cache hits are read", async () => {
  const usage = { ...USAGE, prompt_tokens_details: null, prompt_cache_hit_tokens: 640 };

  expect((await replyTo(reporting(usage))).usage.cachedTokens).toBe(640);
});

test.each([
  ["absent", reporting(undefined)],
  ["all zeros", reporting({ prompt_tokens: 0, completion_tokens: 0 })],
  ["nonsense", reporting({ prompt_tokens: "many", completion_tokens: -1 })],
  ["lost with the connection", { events: [chunk({ content: "Hi" }, "stop")], end: "drop" }],
])("usage that is %s is estimated, never zero", async (_how, step) => {
  const { turn, body } = await converse([step], PRICES);

  const { usage, costUsd } = await turn();

  expect(usage).toMatchObject({
    estimated: true,
    inputTokens: Math.ceil(JSON.stringify(body()).length / 4),
  });
  expect(usage.outputTokens).toBeGreaterThan(0);
  expect(costUsd).toBeGreaterThan(0);
});

test("the provider's cost wins over the settings, and those over the table", async () => {
  const known = { FORGE_MODEL: "gpt-6.1-sol" };
  const free = { FORGE_MODEL_PRICE_INPUT: "0", FORGE_MODEL_PRICE_OUTPUT: "0" };

  expect((await replyTo(reporting({ ...USAGE, cost: 0.5 }), PRICES)).costUsd).toBe(0.5);
  expect((await replyTo(reporting(USAGE), { ...known, ...free })).costUsd).toBe(0);
  expect(microdollars(await replyTo(reporting(USAGE), { ...known, ...PRICES }))).toBe(3000);
});

test.each([
  { FORGE_MODEL: "gpt-6.1-sol", OPENAI_BASE_URL: "https://api.openai.com/v1" },
  { FORGE_MODEL: "gpt-6.1-sol" },
])("the table prices %j, cache writes included", async (env) => {
  const reply = await replyTo(reporting(USAGE), { ...env, FORGE_MODEL_API: "chat" });

  expect(microdollars(reply)).toBe(100 * 2 + 600 * 0.1 + 300 * 2.5 + 100 * 10);
});

test.each([
  { FORGE_MODEL: "no-such-model", OPENAI_BASE_URL: "https://api.openai.com/v1" },
  { FORGE_MODEL: "gpt-6.1-sol", OPENAI_BASE_URL: "https://acme.openai.azure.com/openai/v1" },
  { FORGE_MODEL: "deepseek-r1:8b" },
])("the cost of %j is unknown, not zero", async (env) => {
  expect(await replyTo({ text: "Hi" }, env)).not.toHaveProperty("costUsd");
});

test("more cached tokens than input tokens do not cost the reply", async () => {
  const reply = await replyTo(reporting({ ...USAGE, prompt_tokens: 10 }), { FORGE_MODEL: "gpt-5" });

  expect(reply.usage).toEqual({ inputTokens: 10, outputTokens: 100, cachedTokens: 10 });
});

test.each([
  [{ FORGE_MODEL: "gpt-5", FORGE_MODEL_CONTEXT_TOKENS: "32000" }, 32_000],
  [{ FORGE_MODEL: "gpt-5" }, 400_000],
  [{ FORGE_MODEL: "gpt-5-2025-08-07" }, 400_000],
  [{ FORGE_MODEL: "deepseek-r1:8b" }, 128_000],
])("the window of %j is %i tokens", (env, tokens) => {
  const settings = parseModelSettings({ OPENAI_BASE_URL: "http://127.0.0.1/v1", ...env });

  expect(createModel(settings).contextTokens).toBe(tokens);
});
