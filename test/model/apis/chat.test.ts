import { expect, test } from "vitest";
import { call } from "../../support/scripted-model.js";
import { chatStream, chunk, converse } from "../conversation.js";

const fn = (name, args) => ({ function: { name, arguments: args } });
const A = '{"path":"a"}';
const B = '{"path":"b"}';

/** The assistant message that the next request carries. */
async function resent(step) {
  const { turn, history } = await converse([step, {}]);
  await turn();
  await turn();
  return history()[2];
}

test("a reply of calls alone is resent with an empty string, not null", async () => {
  expect(await resent(call("git_diff"))).toEqual({
    role: "assistant",
    content: "",
    tool_calls: [{ id: "call_1_0", type: "function", ...fn("git_diff", "{}") }],
  });
});

test.each(["reasoning_content", "reasoning"])("all pieces of %s go back", async (field) => {
  const deltas = [{ [field]: "First " }, { [field]: "think." }, { [field]: null, content: "Hi" }];

  expect(await resent(chatStream(deltas))).toEqual({
    role: "assistant",
    content: "Hi",
    [field]: "First think.",
  });
});

test("reasoning details are joined within an entry, and entries stay apart", async () => {
  const pieces = [
    { type: "reasoning.text", index: 0, text: "One ", format: "claude" },
    { type: "reasoning.text", index: 0, text: "idea", signature: null },
    { type: "reasoning.text", index: 0, signature: "sig" },
    { type: "reasoning.summary", index: 1, summary: "In " },
    { type: "reasoning.summary", index: 1, summary: "short" },
    { type: "reasoning.summary", index: 2, summary: "Next" },
    { type: "reasoning.encrypted", index: 3, data: "aaa" },
    { type: "reasoning.encrypted", index: 3, data: "bbb" },
  ];

  const deltas = pieces.map((each) => ({ reasoning_details: [each] }));
  const message = await resent(chatStream([...deltas, { content: "Hi" }]));

  expect(message.reasoning_details).toEqual([
    { type: "reasoning.text", index: 0, text: "One idea", format: "claude", signature: "sig" },
    { type: "reasoning.summary", index: 1, summary: "In short" },
    ...pieces.slice(5),
  ]);
});

test.each(["google", "vertex"])("a %s signature in its own delta goes back", async (key) => {
  const extra_content = { [key]: { thought_signature: "sig" } };
  const deltas = [{ id: "", ...fn("read_file", A) }, { extra_content }, fn("read_file", B)];

  const message = await resent(chatStream(deltas.map((each) => ({ tool_calls: [each] }))));

  const mended = { id: expect.stringMatching(/^[a-z0-9]{9}$/), type: "function" };
  expect(message.tool_calls).toEqual([
    { ...mended, ...fn("read_file", A), extra_content },
    { ...mended, ...fn("read_file", B) },
  ]);
});

test.each(
  Object.entries({
    interleaved: [
      { index: 0, id: "a", ...fn("read_file", '{"path"') },
      { index: 1, id: "b", ...fn("read_file", '{"path"') },
      { index: 0, ...fn(null, ':"a"}') },
      { index: 1, id: null, ...fn("", ':"b"}') },
    ],
    "without an index": [
      { id: "a", ...fn("read_file", '{"path"') },
      fn(undefined, ':"a"}'),
      { id: "b", ...fn("read_file") },
      { id: "b", ...fn(undefined, B) },
    ],
    "under one index": [
      { index: 0, id: "a", ...fn("read_file", A) },
      { index: 0, id: "b", ...fn("read_file", B) },
    ],
    "under one index and one id": [
      { index: 0, id: "a", ...fn("read_file", A) },
      { index: 0, id: "a", ...fn("read_file", B) },
    ],
    "with the name in every piece": [
      { index: 0, id: "a", ...fn("read_file", '{"path"') },
      { index: 0, id: "a", ...fn("read_file", ':"a"}') },
      { index: 0, id: "a", ...fn("read_file", "") },
      { index: 1, id: "b", ...fn("read_file", B) },
    ],
    "with objects as arguments": [
      { index: 0, ...fn("read_file", { path: "a" }) },
      { index: 1, ...fn("read_file", { path: "b" }) },
    ],
  }),
)("calls streamed %s are assembled, whatever the finish reason", async (_how, deltas) => {
  const stream = chatStream(
    deltas.map((each) => ({ tool_calls: [each] })),
    "stop",
  );
  const { turn } = await converse([stream]);

  expect((await turn()).calls).toEqual([
    { id: expect.any(String), name: "read_file", arguments: A },
    { id: expect.any(String), name: "read_file", arguments: B },
  ]);
});

test("a server that ignores `stream` is understood, and its message goes back whole", async () => {
  const message = {
    role: "assistant",
    content: null,
    reasoning_content: "Think.",
    thinking_blocks: [{ signature: "sig" }],
    tool_calls: [
      { id: "a", type: "function", ...fn("git_diff", "{}"), extra_content: { google: {} } },
      { id: "b", type: "function", ...fn("read_file", B) },
    ],
  };

  expect(await resent({ status: 200, body: { choices: [{ message }] } })).toEqual({
    ...message,
    content: "",
  });
});

test("text in parts and an empty call list go back as a plain string and no list", async () => {
  const message = { content: [{ type: "text", text: "Hi" }], tool_calls: [] };

  expect(await resent({ status: 200, body: { choices: [{ message }] } })).toEqual({
    role: "assistant",
    content: "Hi",
  });
});

test("a stream under another content type is understood", async () => {
  const body = `data: ${JSON.stringify(chunk({ content: "Hi" }, "stop"))}\r\n\r\n`;
  const { turn } = await converse([{ status: 200, body }]);

  expect((await turn()).text).toBe("Hi");
});

test("a refusal is read as the reply's text", async () => {
  const { turn } = await converse([chatStream([{ refusal: "I can't " }, { refusal: "help." }])]);

  expect((await turn()).text).toBe("I can't help.");
});
