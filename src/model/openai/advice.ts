import type { Advice } from "../wire/model-api.js";

const CHECK_ENDPOINT = "Check OPENAI_BASE_URL (it usually ends in /v1) and FORGE_MODEL_API.";

export const ADVICE: Advice = {
  connection: "Check OPENAI_BASE_URL and that the server is running.",
  unreadable: CHECK_ENDPOINT,
  auth: "Check OPENAI_API_KEY, and that it may use FORGE_MODEL.",
  rejected: adviceOnRefusal,
};

function adviceOnRefusal(message: string, status: number | undefined): string {
  if (message.includes("--jinja")) return "Start llama-server with --jinja.";
  if (message.includes("--enable-auto-tool-choice")) return "Start vLLM with those options.";
  if (status !== 404 && message.includes("v1/responses")) return "Set FORGE_MODEL_API=responses.";
  if (/max_(completion_|output_)?tokens/.test(message)) {
    return "Check FORGE_MODEL_MAX_OUTPUT_TOKENS and FORGE_MODEL_MAX_TOKENS_FIELD.";
  }
  if (/reasoning[._]effort/.test(message)) return "Change or unset FORGE_MODEL_REASONING_EFFORT.";

  return status === 404 || status === 405
    ? `Check FORGE_MODEL. ${CHECK_ENDPOINT}`
    : "Check FORGE_MODEL, and that the model supports tool calls.";
}
