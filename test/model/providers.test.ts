// Providers' oddities, each as it arrives at the wire.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseModelSettings } from "../../src/config/model.js";
import { MODEL_API_NAMES } from "../../src/domain/model.js";
import { createModel } from "../../src/model/client.js";
import { tryModel } from "../../src/server/setup/model-trial.js";
import { call } from "../support/scripted-model.js";
import { chatStream, converse } from "./conversation.js";

const read = call("read_file", { path: "a.js" });
const refusal = (status, message) => ({ status, body: { error: { message } } });
const replyTo = async (step, env = {}) => (await converse([step], env)).turn();

test.each([
  "I will look.\n<function=read_file>\n<parameter=path>a</parameter>\n</function>\n</tool_call>",
  '<tool_call>{"name": "read_file"}</tool_call>',
  '[TOOL_CALLS]read_file{"path":"a"}',
  '{"name": "read_file", "parameters": {"path": "a"}}',
  'Here:\n```json\n{\n  "name": "read_file",\n  "arguments": {}\n}\n```\n',
])("%j is a call that went wrong", async (text) => {
  expect(await replyTo({ text })).toMatchObject({ text: "", calls: [], garbled: text });
});

test.each([
  "The parser now takes `<tool_call>`, `<think>` and `</think>`.",
  "It now strips a <think> tag that is never closed.",
  "It failed on:\n```\n<function=f>\n```\nNow it does not.",
  'The fixture is {"name": "other", "arguments": []}.',
])("%j is only talk of markup", async (text) => {
  const reply = await replyTo({ text });
  expect([reply.text, reply.garbled]).toEqual([text, undefined]);
});

test.each([
  ["<think>Hm, a `.\n\nSo.</think>\n\nDone.", "Done."],
  ["Hm.\n</think>\nDone.", "Done."],
  ["[THINK]Hm.[/THINK]Done.", "Done."],
  ["<think>Hm,\nand then", ""],
])("the reasoning in %j is not the reply's text", async (text, said) => {
  expect((await replyTo({ text })).text).toBe(said);
});

test("finish reasons that are not OpenAI's are understood", async () => {
  const ending = (reason) => chatStream([], reason);
  const { turn, failure, server } = await converse([
    ending("function_call_filter: MALFORMED_FUNCTION_CALL"),
    ending("model_length"),
    ending("content_filter: RECITATION"),
    ending("never_heard_of"),
    chatStream([{ content: "Done." }], "eos"),
  ]);

  expect((await turn()).garbled).toBe("");
  expect((await turn()).cutOff).toBe(true);
  expect((await failure()).kind).toBe("filtered");
  expect((await turn()).text).toBe("Done.");
  expect(server.requests).toHaveLength(5);
});

describe("usage", () => {
  const counts = { prompt_tokens: 1000, completion_tokens: 10 };
  const reporting = (usage) => chatStream([{ content: "Hi" }], "stop", { ...counts, ...usage });
  const upstream = { cost: 0.25, cost_details: { upstream_inference_cost: 2 } };

  test("the upstream's cost is added only with the operator's own provider key", async () => {
    expect((await replyTo(reporting({ ...upstream, is_byok: true }))).costUsd).toBe(2.25);
    expect((await replyTo(reporting({ ...upstream, is_byok: false }))).costUsd).toBe(0.25);
  });

  test("a reported cost of nothing does not beat the operator's prices", async () => {
    const env = { FORGE_MODEL_PRICE_INPUT: "1000", FORGE_MODEL_PRICE_OUTPUT: "0" };
    expect((await replyTo(reporting({ cost: 0 }), env)).costUsd).toBe(1);
  });

  test("thinking that is only in the total is output", async () => {
    expect((await replyTo(reporting({ total_tokens: 6010 }))).usage.outputTokens).toBe(5010);
  });
});

test.each([
  [400, "the prompt is longer than the context length"],
  [400, "However, the model's context length is only 8192 tokens"],
  [400, "This model's maximum prompt length is 131072"],
  [400, "The number of tokens to keep is greater than the context length"],
  [429, "Request too large for m in organization org-AbCdEf123456 on tokens per min (TPM)"],
])("%i %s is an overflow", async (status, message) => {
  const failure = await (await converse([refusal(status, message)])).failure();

  expect(failure.kind).toBe("overflow");
  expect(failure.message).not.toContain("AbCdEf");
});

test("a tool's output cannot pass for the user's words that follow it", async () => {
  const { turn, messages, server } = await converse([read, read, {}]);
  await turn();
  messages.push({ role: "user", text: "Also this." });
  await turn();

  const genuine = server.requests[1].last;
  messages.at(-1).text = genuine;
  await turn();

  expect(genuine).toMatch(/^contents\s+\[.*The user goes on:\]\s+Also this\.$/);
  expect(server.requests[2].last).not.toContain("The user goes on");
});

test("the trial sends a run's tools, and none has an object without properties", async () => {
  const { settings, server, body } = await converse([call("report_ready", { message: "ready" })]);

  expect((await tryModel(settings)).ok).toBe(true);
  expect(server.requests[0].tools).toEqual(expect.arrayContaining(["git_diff", "plan_edits"]));
  expect(JSON.stringify(body().tools)).not.toContain('"properties":{}');
});

describe.each(MODEL_API_NAMES)("over %s", (api) => {
  const env = { FORGE_MODEL_API: api };

  test("a strict server takes an empty reply and words after a result, and the prefix stays", async () => {
    const { turn, messages, server, history } = await converse([{}, read, read, {}], env);

    for (const text of ["Say something.", "Also this.", "And this."]) {
      await turn();
      messages.push({ role: "user", text });
    }
    await turn();

    expect(server.requests[2].last).toMatch(/^contents.*Also this\.$/s);
    expect(history(3).slice(0, history(2).length)).toEqual(history(2));
  });

  describe("an image", () => {
    const image = { mediaType: "image/png", bytes: Buffer.from("pixels") };
    const data = image.bytes.toString("base64");
    const url = `data:image/png;base64,${data}`;
    const messages = [{ role: "user", text: "See.", images: [image] }];
    const shown = ({ body }) => JSON.stringify(body).includes(data);

    test("is sent in the API's own form, also after a tool's result", async () => {
      const conversation = await converse([read, {}], env);
      await conversation.turn();
      conversation.messages.push(...messages);
      await conversation.turn();

      expect(conversation.history().at(-1).content).toContainEqual(
        {
          chat: { type: "image_url", image_url: { url } },
          responses: { type: "input_image", image_url: url, detail: "auto" },
          messages: { type: "image", source: { type: "base64", media_type: "image/png", data } },
        }[api],
      );
    });

    test.each([refusal(400, "unknown variant"), refusal(500, "image input is not supported")])(
      "gives way to a note for the rest of the run after %j",
      async (refused) => {
        const { turn, server } = await converse([refused, {}, {}, {}], env);
        for (const cacheKey of ["run-1", "run-1", "run-2"]) await turn({ messages, cacheKey });

        expect(server.requests.map(shown)).toEqual([true, false, false, true]);
        expect(server.requests[1].last).toMatch(/^See\..*1 image left out/s);
      },
    );

    test("is not sent when images are off", async () => {
      const { turn, server } = await converse([{}], { ...env, FORGE_MODEL_IMAGES: "off" });
      const reply = await turn({ messages });

      expect(server.requests.map(shown)).toEqual([false]);
      expect(reply.withoutImages).toBe(true);
    });
  });

  test("requests go through the operator's proxy", async () => {
    const { turn, failure, settings, server } = await converse([{ text: "Hi" }], env);
    const asked = [];

    // Whatever it is asked for, this proxy leads to the scripted server.
    const proxy = createServer().on("connect", (request, socket) => {
      asked.push(request.url);
      if (request.url.endsWith(":443")) return socket.end("HTTP/1.1 502 No\r\n\r\n");

      const onward = connect(Number(new URL(server.url).port), "127.0.0.1");
      for (const end of [socket, onward]) end.on("error", () => end.destroy());
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(onward).pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());

    const through = (scheme) => {
      const { proxies } = parseModelSettings({
        FORGE_MODEL: "scripted",
        OPENAI_BASE_URL: server.url,
        [`${scheme.toUpperCase()}_PROXY`]: `http://127.0.0.1:${proxy.address().port}`,
      });
      const baseUrl = settings.baseUrl.replace(/^http:\/\/[^/]+/, `${scheme}://model.invalid`);
      return createModel({ ...settings, baseUrl, proxies }, []);
    };

    expect((await failure({}, through("https"))).kind).toBe("unavailable");
    expect((await turn({}, through("http"))).text).toBe("Hi");
    expect(asked).toEqual(["model.invalid:443", "model.invalid:80"]);
  });
});
