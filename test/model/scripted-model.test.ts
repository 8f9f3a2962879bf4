import { describe, expect, test } from "vitest";
import { call } from "../support/scripted-model.js";
import { APIS, converse } from "./conversation.js";

const task = { role: "user", text: "Go." };
const result = { role: "tool", callId: "a", text: "contents" };
const calling = (args = "{}") => ({
  role: "assistant",
  reply: { text: "", calls: [{ id: "a", name: "read_file", arguments: args }] },
});

describe.each(APIS)("the scripted model, over %s,", (api) => {
  const env = { FORGE_MODEL_API: api };

  test.each([
    ["no result for the call", [task, calling()]],
    ["no result for the call", [task, calling(), task, result]],
    ["answers no call", [task, result]],
    ["are not JSON", [task, calling('{"a'), result]],
    ["repeated call id", [task, calling(), result, calling(), result]],
  ])("refuses a bad history: %s (%#)", async (words, messages) => {
    const { server, failure } = await converse([{}], env);

    expect((await failure({ messages })).kind).toBe("rejected");
    expect(server.refusals).toEqual([expect.stringContaining(words)]);
  });

  test("says when its script has run out, and takes more steps", async () => {
    const { server, turn, failure } = await converse([call("read_file")], env);
    await turn();

    expect((await failure()).message).toContain("script exhausted");
    server.push(async ({ last }) => ({ text: `Saw ${last}` }));
    expect((await turn()).text).toBe("Saw contents");
  });

  test("answers plain JSON unless asked to stream, and refuses an empty tool list", async () => {
    const { server } = await converse([{ text: "Plain" }]);
    const post = (fields) =>
      fetch(`${server.url}/${api === "chat" ? "chat/completions" : api}`, {
        method: "POST",
        body: JSON.stringify({ model: "m", messages: [], input: [], ...fields }),
      });

    expect((await post({ tools: [] })).status).toBe(400);
    expect(JSON.stringify(await (await post({})).json())).toContain('"Plain"');
  });
});
