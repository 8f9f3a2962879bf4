import { expect, onTestFinished, test, vi } from "vitest";
import { parseModelSettings } from "../../../src/config/model.js";
import { createModel } from "../../../src/model/client.js";
import { modelSettings } from "../../../src/server/setup/model-form.js";
import { call } from "../../support/scripted-model.js";
import { converse, KEY, TOOL } from "../conversation.js";

const claude = (script, env = {}) => converse(script, { FORGE_MODEL_API: "messages", ...env });
const CACHED = { type: "ephemeral" };
const error = (type, message = "No.") => ({ type: "error", error: { type, message } });

/** Each part is a block's start, and then its deltas. */
function stream(parts, stop_reason, usage = {}) {
  const events = parts.flatMap(([content_block, ...deltas], index) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  ]);
  const last = { output_tokens: 50, input_tokens: null };

  return {
    events: [
      { type: "message_start", message: { usage: { ...usage, output_tokens: 1 } } },
      ...events,
      { type: "message_delta", delta: { stop_reason }, usage: last },
    ],
  };
}

test("a request asks for caching, and takes nothing from the process's environment", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["API_KEY", "AUTH_TOKEN"]) vi.stubEnv(`ANTHROPIC_${name}`, "ambient");
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "x-extra: ambient");
  vi.stubEnv("ANTHROPIC_BASE_URL", "http://127.0.0.1/ambient");

  const { turn, body, server } = await claude([{}]);
  await turn();

  expect(body()).toEqual({
    model: "scripted",
    max_tokens: 32_000,
    tools: [{ name: TOOL.name, description: TOOL.description, input_schema: TOOL.parameters }],
    system: [{ type: "text", text: "Be brief.", cache_control: CACHED }],
    messages: [{ role: "user", content: [{ type: "text", text: "Fix the bug." }] }],
    cache_control: CACHED,
    stream: true,
  });
  expect(server.requests[0].headers).toMatchObject({
    "x-api-key": KEY,
    "anthropic-version": "2023-06-01",
  });
  expect(JSON.stringify(server.requests)).not.toContain("ambient");
});

test("an effort turns thinking on", async () => {
  const { turn, body } = await claude([{}], { FORGE_MODEL_REASONING_EFFORT: "high" });
  await turn();

  expect(body()).toMatchObject({
    thinking: { type: "adaptive" },
    output_config: { effort: "high" },
  });
});

test("thinking goes back as it came, and all results in one turn", async () => {
  const hidden = { type: "redacted_thinking", data: "sealed" };
  const use = (id) => ({ type: "tool_use", id, name: "read_file", input: {} });
  const parts = [
    [
      { type: "thinking", thinking: "" },
      { thinking: "Look " },
      { thinking: "first." },
      { signature: "sig" },
    ],
    [hidden],
    [{ type: "text", text: "" }],
    [use("a"), { partial_json: '{"path":' }, { partial_json: '"a"}' }],
    [use("b")],
  ];
  const { turn, history, messages } = await claude([stream(parts, "tool_use"), {}]);

  expect((await turn()).text).toBe("");
  messages.at(-1).failed = true;
  await turn();

  const thinking = { type: "thinking", thinking: "Look first.", signature: "sig" };
  const result = (id) => ({ type: "tool_result", tool_use_id: id, content: "contents" });
  expect(history().slice(1)).toEqual([
    {
      role: "assistant",
      content: [thinking, hidden, { ...use("a"), input: { path: "a" } }, use("b")],
    },
    { role: "user", content: [result("a"), { ...result("b"), is_error: true }] },
  ]);
});

test("the input includes the cache, and each part has its price", async () => {
  const usage = {
    input_tokens: 100,
    cache_read_input_tokens: 9000,
    cache_creation_input_tokens: 900,
  };
  const { turn } = await claude([stream([], "end_turn", usage)], {
    FORGE_MODEL: "claude-sonnet-4-5",
  });
  const reply = await turn();

  expect(reply.usage).toEqual({ inputTokens: 10_000, cachedTokens: 9000, outputTokens: 50 });
  expect(reply.costUsd).toBeCloseTo((100 * 3 + 9000 * 0.3 + 900 * 3.75 + 50 * 15) / 1e6, 8);
});

test("a call that is cut off is not run, and leaves a history that is accepted", async () => {
  const { turn } = await claude([{ ...call("read_file", '{"path":"ha'), cutOff: true }, {}]);

  expect((await turn()).calls[0].problem).toContain("output limit");
  await turn();
});

test("a conversation that began on another API goes on, whatever its ids", async () => {
  const first = { calls: [{ id: "functions.read:0", name: "read_file" }] };
  const { turn, settings, server } = await claude([first, { text: "Done." }]);

  await turn({}, createModel({ ...settings, api: "chat", baseUrl: server.url }));
  expect((await turn()).text).toBe("Done.");
});

test("a gateway that ignores `stream` is understood", async () => {
  const body = {
    type: "message",
    content: [{ type: "text", text: "Hi" }],
    stop_reason: "end_turn",
  };
  expect((await (await claude([{ status: 200, body }])).turn()).text).toBe("Hi");
});

test.each([
  [{ status: 401, body: error("authentication_error") }, "auth", 1, "ANTHROPIC_API_KEY"],
  [{ status: 400, body: error("billing_error") }, "quota", 1, "credit"],
  [{ status: 400, body: error("invalid_request_error", "prompt is too long") }, "overflow", 1, ""],
  [{ status: 404, body: error("not_found_error") }, "rejected", 1, "FORGE_MODEL"],
  [{ status: 529, body: error("overloaded_error") }, "unavailable", 6, "529"],
  [{ status: 502, body: "Bad gateway" }, "unavailable", 6, "Bad gateway"],
  [{ status: 200, body: "<html>" }, "rejected", 1, "ANTHROPIC_BASE_URL"],
  [{ events: [error("overloaded_error", "Overloaded")] }, "unavailable", 6, "Overloaded"],
  [{ events: [error("permission_error")] }, "auth", 1, ""],
  [stream([[{ type: "text", text: "Ha" }]], null), "unavailable", 6, "broke off"],
  [stream([], "refusal"), "filtered", 1, "filter"],
])("%j is %s after %i tries", async (step, kind, tries, words) => {
  const { failure, server } = await claude(() => step);

  expect(await failure()).toEqual({ kind, message: expect.stringContaining(words) });
  expect(server.requests).toHaveLength(tries);
});

test.each([
  [{}, { api: "messages", baseUrl: "https://api.anthropic.com", apiKey: "a" }],
  [{ ANTHROPIC_BASE_URL: "http://gateway/claude/v1/" }, { baseUrl: "http://gateway/claude" }],
  [
    { OPENAI_API_KEY: "o", ANTHROPIC_BASE_URL: "?" },
    { api: "responses", apiKey: "o" },
  ],
  [{ OPENAI_API_KEY: "o", FORGE_MODEL_API: "messages" }, { apiKey: "a" }],
  [{ OPENAI_BASE_URL: "http://localhost:11434/v1" }, { api: "chat", apiKey: undefined }],
])("an Anthropic key with %j gives %j", (env, settings) => {
  expect(parseModelSettings({ FORGE_MODEL: "m", ANTHROPIC_API_KEY: "a", ...env })).toMatchObject(
    settings,
  );
});

test("Anthropic's host needs its key", () => {
  const env = { FORGE_MODEL: "m", FORGE_MODEL_API: "messages", OPENAI_API_KEY: "o" };
  expect(() => parseModelSettings(env)).toThrow(/^ANTHROPIC_API_KEY is not set/);
});

test.each([
  ["https://api.anthropic.com", "k", {}, { api: "messages", apiKey: "k" }],
  ["https://api.openai.com/v1", "sk-ant-1", {}, { provider: "anthropic", apiKey: "sk-ant-1" }],
  ["https://api.anthropic.com", "", { ANTHROPIC_API_KEY: "a" }, { apiKey: "a" }],
  [
    "http://localhost:1/v1",
    "",
    { ANTHROPIC_API_KEY: "a", FORGE_MODEL_API: "messages" },
    { api: "chat", apiKey: undefined },
  ],
])("set-up with %s, the key %j and %j saves %j", (endpoint, key, env, settings) => {
  const saved = modelSettings({ endpoint, key, model: "m" }, env);
  expect(parseModelSettings({ ...env, ...saved })).toMatchObject(settings);
});
