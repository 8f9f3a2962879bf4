// The shapes, words and counts here are those that llama.cpp's server (build 9222) sent.
import { describe, expect, test } from "vitest";
import { createModel } from "../../src/model/client.js";
import { APIS, converse, responsesStream } from "./conversation.js";

const RESPONSES = { FORGE_MODEL_API: "responses" };

const message = (text) => ({
  type: "message",
  status: "completed",
  id: "msg_YardeGvzQInVV5m9xY9dvC8tkE0z781u",
  content: [{ type: "output_text", annotations: [], logprobs: [], text }],
  role: "assistant",
});

const completed = (items, input_tokens, output_tokens) =>
  responsesStream(items, {
    usage: { input_tokens, output_tokens, input_tokens_details: { cached_tokens: 0 } },
  });

describe("a reply that is called completed", () => {
  test.each([
    ["at the output limit is cut off", { FORGE_MODEL_MAX_OUTPUT_TOKENS: "25" }, true],
    ["at the end of the window is cut off", { FORGE_MODEL_CONTEXT_TOKENS: "256" }, true],
    ["below the output limit is whole", { FORGE_MODEL_MAX_OUTPUT_TOKENS: "26" }, false],
    [
      "beyond a limit that the server ignores is whole",
      { FORGE_MODEL_MAX_OUTPUT_TOKENS: "9" },
      false,
    ],
    [
      "beyond a window that is set too small is whole",
      { FORGE_MODEL_CONTEXT_TOKENS: "200" },
      false,
    ],
  ])("%s", async (_name, env, cutOff) => {
    const step = completed([message("Once upon a time")], 231, 25);
    const { turn } = await converse([step], { ...RESPONSES, ...env });

    expect(await turn()).toMatchObject({ text: "Once upon a time", cutOff });
  });

  test("at the output limit has none of its calls run", async () => {
    const call = { type: "function_call", call_id: "fc_1", name: "revert_changes", arguments: "" };
    const env = { ...RESPONSES, FORGE_MODEL_MAX_OUTPUT_TOKENS: "21" };
    const { turn } = await converse([completed([call], 176, 21)], env);

    expect((await turn()).calls).toMatchObject([
      { problem: expect.stringContaining("output limit") },
    ]);
  });
});

test("text from Chat Completions goes to Responses as an item with a type", async () => {
  const { turn, settings, history } = await converse([{ text: "Hello" }, {}]);

  await turn();
  await turn({}, createModel({ ...settings, api: "responses" }));

  expect(history()[1]).toEqual({ type: "message", role: "assistant", content: "Hello" });
});

test.each(APIS)("a prompt beyond the window is an overflow over %s", async (api) => {
  const error = {
    code: 400,
    message:
      "request (431 tokens) exceeds the available context size (256 tokens), try increasing it",
    type: "exceed_context_size_error",
    n_prompt_tokens: 431,
    n_ctx: 256,
  };
  const { failure } = await converse([{ status: 400, body: { error } }], { FORGE_MODEL_API: api });

  expect(await failure()).toMatchObject({ kind: "overflow" });
});
