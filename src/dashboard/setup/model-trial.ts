import { randomUUID } from "node:crypto";
import type { ModelSettings } from "../../config/model.js";
import type { ToolSpec } from "../../core/model.js";
import { createModel } from "../../model/client.js";

const TOOL: ToolSpec = {
  name: "report_ready",
  description: "Tells the operator that you are ready.",
  parameters: {
    type: "object",
    properties: { message: { type: "string" } },
    required: ["message"],
    additionalProperties: false,
  },
};

export type Trial = { ok: true; priced: boolean } | { ok: false; problem: string };

/** One short request, with no retry, that shows whether the model can call a tool. */
export async function tryModel(settings: ModelSettings): Promise<Trial> {
  const result = await createModel(settings, []).complete({
    system: "This is a test of tool calls. Answer with a tool call alone.",
    messages: [{ role: "user", text: `Call ${TOOL.name} with the message "ready".` }],
    tools: [TOOL],
    cacheKey: randomUUID(),
    signal: new AbortController().signal,
  });
  if (!result.ok) return { ok: false, problem: result.failure.message };

  const { calls, cutOff, costUsd } = result.reply;
  if (calls.some(({ name, problem }) => name === TOOL.name && !problem)) {
    return { ok: true, priced: costUsd !== undefined };
  }

  const advice = cutOff
    ? "Its reply was cut off: raise FORGE_MODEL_MAX_OUTPUT_TOKENS."
    : "Choose a model that supports tool calls, and turn them on in its server.";
  return { ok: false, problem: `${settings.name} answered, but did not call the tool. ${advice}` };
}
