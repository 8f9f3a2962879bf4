import { onTestFinished } from "vitest";
import type { Environment } from "../../src/config/environment.js";
import { type ModelSettings, parseModelSettings } from "../../src/config/model.js";
import type { Message, ModelRequest } from "../../src/domain/model.js";
import { createModel } from "../../src/model/client.js";
import { type Script, startScriptedModel } from "../support/scripted-model.js";

export const APIS = ["chat", "responses"] as const;
export const KEY = "sk-test-0123456789abcdef";
export const TOOL = {
  name: "read_file",
  description: "Reads a file.",
  parameters: { type: "object", properties: { path: { type: "string" } } },
};

/** Settings are parsed from `env` as usual; then the address is always replaced by loopback. */
export async function converse(script: Script, env: Environment = {}) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());

  const parsed = parseModelSettings({
    FORGE_MODEL: "scripted",
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: server.url,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: server.url,
    ...env,
  });
  const baseUrl = parsed.api === "messages" ? new URL(server.url).origin : server.url;
  const settings: ModelSettings = { ...parsed, baseUrl };
  const model = createModel(settings, [1, 1, 1, 1, 1]);
  const messages: Message[] = [{ role: "user", text: "Fix the bug." }];

  const request = (changes: Partial<ModelRequest> = {}): ModelRequest => ({
    system: "Be brief.",
    messages,
    tools: [TOOL],
    cacheKey: "run-1",
    signal: new AbortController().signal,
    ...changes,
  });

  /** Asks, stores the reply as JSON like the event log, and answers its calls. */
  async function turn(changes: Partial<ModelRequest> = {}, asked = model) {
    const result = await asked.complete(request(changes));
    if (!result.ok) throw new Error(result.failure.message);

    messages.push({ role: "assistant", reply: JSON.parse(JSON.stringify(result.reply)) });
    for (const { id, problem } of result.reply.calls) {
      messages.push({ role: "tool", callId: id, text: problem ?? "contents" });
    }
    return result.reply;
  }

  async function failure(changes: Partial<ModelRequest> = {}, asked = model) {
    const result = await asked.complete(request(changes));
    if (result.ok) throw new Error(`Expected a failure, got ${JSON.stringify(result.reply)}`);
    return result.failure;
  }

  const body = (index = -1) => server.requests.at(index)?.body ?? {};
  const history = (index = -1) => (body(index).messages ?? body(index).input) as object[];

  return { server, settings, model, messages, turn, failure, body, history };
}

export function chunk(delta: object, finish_reason: string | null = null) {
  return { choices: [{ index: 0, delta, finish_reason }] };
}

export function chatStream(deltas: object[], finish = "stop", usage?: object) {
  const report = usage ? [{ choices: [], usage }] : [];
  return { events: [...deltas.map((each) => chunk(each)), chunk({}, finish), ...report, "[DONE]"] };
}

export function responsesStream(items: object[], final: object = {}) {
  const response = { status: "completed", output: items, ...final };
  return {
    events: [
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: `response.${response.status}`, response },
    ],
  };
}
