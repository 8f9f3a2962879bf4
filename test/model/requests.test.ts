import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createModel } from "../../src/model/client.js";
import { call } from "../support/scripted-model.js";
import { APIS, converse, KEY, TOOL } from "./conversation.js";

const OPENAI = { OPENAI_BASE_URL: "https://api.openai.com/v1" };
const OPENROUTER = { OPENAI_BASE_URL: "https://openrouter.ai/api/v1" };
const read = call("read_file", { path: "a.js" });

describe.each(APIS)("over %s", (api) => {
  const env = { FORGE_MODEL_API: api };

  test("a call and its result make a conversation that only grows", async () => {
    const script = [{ text: "Looking.", ...read }, read, { text: "Done ✓" }];
    const { server, turn, history } = await converse(script, env);

    expect(await turn()).toMatchObject({
      text: "Looking.",
      calls: [{ id: "call_1_0", name: "read_file", arguments: '{"path":"a.js"}' }],
      cutOff: false,
    });
    await turn();
    expect(await turn()).toMatchObject({ text: "Done ✓", calls: [] });

    expect(server.requests[2]).toMatchObject({
      api,
      system: "Be brief.",
      last: "contents",
      turn: 2,
    });
    expect(history(2).slice(0, history(1).length)).toEqual(history(1));
  });

  test("an empty tool list is left out", async () => {
    const { turn, body } = await converse([{}], env);
    await turn({ tools: [] });

    expect(body()).not.toHaveProperty("tools");
  });

  test("its history still works after a switch to the other API", async () => {
    const { server, settings, turn } = await converse([{ text: "A", ...read }, read, {}], env);
    const other = api === "chat" ? "responses" : "chat";

    await turn();
    await turn({}, createModel({ ...settings, api: other }));
    await turn();

    expect(server.requests.map((request) => request.api)).toEqual([api, other, api]);
    expect(server.requests[1].messages).toEqual([
      { role: "user", text: "Fix the bug." },
      { role: "assistant", text: "A" },
      { role: "tool", text: "contents" },
    ]);
  });

  test("OpenAI gets the run's cache key, within its length limit", async () => {
    const { turn, body } = await converse([{}, {}], { ...OPENAI, ...env });
    await turn();
    await turn({ cacheKey: "k".repeat(65) });

    expect(body(0).prompt_cache_key).toBe("run-1");
    expect(body(1).prompt_cache_key).toHaveLength(64);
  });
});

test("a Chat request holds nothing that some server refuses", async () => {
  const { turn, body } = await converse([{}]);
  await turn();

  expect(body()).toEqual({
    model: "scripted",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Fix the bug." },
    ],
    tools: [{ type: "function", function: TOOL }],
    stream: true,
    stream_options: { include_usage: true },
  });
});

test("a Responses request stores nothing, asks for reasoning and turns strict mode off", async () => {
  const { turn, body } = await converse([{}], {
    OPENAI_BASE_URL: "https://acme.openai.azure.com/openai/v1/",
  });
  await turn();

  expect(body()).toEqual({
    model: "scripted",
    instructions: "Be brief.",
    input: [{ role: "user", content: "Fix the bug." }],
    tools: [{ type: "function", ...TOOL, strict: false }],
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
  });
});

test.each([
  [{}, { max_tokens: 900, reasoning_effort: "high" }],
  [{ FORGE_MODEL_MAX_TOKENS_FIELD: "max_completion_tokens" }, { max_completion_tokens: 900 }],
  [{ ...OPENAI, FORGE_MODEL_API: "chat" }, { max_completion_tokens: 900 }],
  [OPENAI, { max_output_tokens: 900, reasoning: { effort: "high" } }],
])("with %j, effort and output limit are sent as %j", async (env, fields) => {
  const { turn, body } = await converse([{}], {
    FORGE_MODEL_MAX_OUTPUT_TOKENS: "900",
    FORGE_MODEL_REASONING_EFFORT: "high",
    ...env,
  });
  await turn();

  expect(body()).toMatchObject(fields);
  expect(Object.keys(body()).filter((key) => key.startsWith("max_"))).toHaveLength(1);
});

test("for Claude on OpenRouter, a cache marker moves forward through tool results", async () => {
  const { turn, history, body } = await converse([read, read, {}], {
    ...OPENROUTER,
    FORGE_MODEL: "anthropic/claude-sonnet-4.5",
  });
  const marked = () =>
    history().flatMap((message, i) => (JSON.stringify(message).includes("ephemeral") ? [i] : []));

  await turn();
  expect(marked()).toEqual([0, 1]);
  await turn();
  await turn();
  expect(marked()).toEqual([0, 5]);

  expect(history()[5]).toEqual({
    role: "tool",
    tool_call_id: "call_2_0",
    content: [{ type: "text", text: "contents", cache_control: { type: "ephemeral" } }],
  });
  expect(body()).not.toHaveProperty("provider");
});

test.each([{ FORGE_MODEL: "claude-opus-5-5" }, { ...OPENROUTER, FORGE_MODEL: "qwen/qwen3" }])(
  "no cache marker is sent with %j",
  async (env) => {
    const { turn, body } = await converse([{}], env);
    await turn();

    expect(JSON.stringify(body())).not.toContain("cache_control");
  },
);

test("the key comes from the settings, and nothing comes from the process's environment", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) {
    vi.stubEnv(name, "ambient");
  }
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-extra: ambient");
  vi.stubEnv("OPENAI_BASE_URL", "http://127.0.0.1/ambient");

  const { server, settings, turn } = await converse([{}, {}]);
  await turn();
  await turn({}, createModel({ ...settings, apiKey: undefined, baseUrl: `${server.url}/` }));

  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${KEY}`,
    undefined,
  ]);
  expect(JSON.stringify(server.requests)).not.toContain("ambient");
});
