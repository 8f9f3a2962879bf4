import { readError } from "../wire/errors.js";
import type { ModelApi } from "../wire/model-api.js";
import { ADVICE } from "./advice.js";
import { createTransport } from "./transport.js";
import { readUsage } from "./usage.js";

/** What OpenAI's two APIs share, on every server that speaks either. */
export function openAiEndpoint(path: string): Omit<ModelApi, "encode" | "decode"> {
  return {
    connect: (settings) => createTransport(path, settings),
    readUsage,
    readError,
    advice: ADVICE,
  };
}
