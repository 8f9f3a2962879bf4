import { randomUUID } from "node:crypto";
import { BUILT_IN_TOOLS } from "../../agent/tools/registry.js";
import { specOf } from "../../agent/tools/runtime/arguments.js";
import type { ModelSettings } from "../../config/model.js";
import type { ToolSpec } from "../../domain/model.js";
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

/** One request, with no retry, that shows whether the model takes a run's tools and can call one. */
export async function tryModel(settings: ModelSettings): Promise<Trial> {
  const tools = [TOOL, ...BUILT_IN_TOOLS.map(specOf)];
  const result = await createModel(settings, []).complete({
    system: "This is a test of tool calls. Answer with a tool call alone.",
    messages: [{ role: "user", text: `Call ${TOOL.name} with the message "ready".` }],
    tools,
    cacheKey: randomUUID(),
    signal: new AbortController().signal,
  });
  if (!result.ok) return { ok: false, problem: result.failure.message };

  const { calls, cutOff, costUsd } = result.reply;
  if (calls.some(({ name, problem }) => !problem && tools.some((tool) => tool.name === name))) {
    return { ok: true, priced: costUsd !== undefined };
  }

  const advice = cutOff
    ? "Its reply was cut off: raise FORGE_MODEL_MAX_OUTPUT_TOKENS."
    : "Choose a model that supports tool calls, and turn them on in its server.";
  return { ok: false, problem: `${settings.name} answered, but did not call the tool. ${advice}` };
}
