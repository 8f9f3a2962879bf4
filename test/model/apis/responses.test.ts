import { expect, test } from "vitest";
import { converse, responsesStream } from "../conversation.js";

const unsealed = { type: "reasoning", id: "rs_1", summary: [] };
const reasoning = { ...unsealed, encrypted_content: "sealed" };
const message = {
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  phase: "commentary",
  content: [{ type: "output_text", text: "Looking.", annotations: [] }],
};
const functionCall = {
  type: "function_call",
  id: "fc_1",
  call_id: "call_1",
  name: "read_file",
  arguments: '{ "path": "a" }',
  status: "completed",
};
const items = [reasoning, message, functionCall];
const result = { type: "function_call_output", call_id: "call_1", output: "contents" };

/** What the next request carries after the task. */
async function resent(step) {
  const { turn, history } = await converse([step, {}], { FORGE_MODEL_API: "responses" });
  await turn();
  await turn();
  return history().slice(1);
}

test.each(
  Object.entries({
    "an early, partial item": {
      events: [
        { type: "response.output_item.added", item: { ...unsealed, encrypted_content: "sea" } },
        ...responsesStream(items).events,
      ],
    },
    "reasoning encrypted only in the final response": responsesStream(
      [unsealed, message, functionCall],
      { output: items },
    ),
    "an empty final response": responsesStream(items, { output: [] }),
    "a final response alone": responsesStream([], { output: items }),
    "plain JSON": { status: 200, body: { status: "completed", error: null, output: items } },
  }),
)("after %s, all output items go back as they came, in order", async (_how, step) => {
  expect(await resent(step)).toEqual([...items, result]);
});

test("reasoning that was never encrypted is left out, with the ids that point to it", async () => {
  expect(await resent(responsesStream([unsealed, message, functionCall]))).toEqual([
    { ...message, id: undefined },
    { ...functionCall, id: undefined },
    result,
  ]);
});

test("a reply that is cut off while reasoning leaves nothing to be refused", async () => {
  const final = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };

  expect(await resent(responsesStream([reasoning], final))).toEqual([
    { type: "message", role: "assistant", content: "(no reply)" },
  ]);
});
