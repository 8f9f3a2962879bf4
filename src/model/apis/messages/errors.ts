import { z } from "zod";
import { readError } from "../../wire/errors.js";
import type { Advice, ProviderError } from "../../wire/model-api.js";

/** An error inside a stream has a type, and no status. Any other type is a passing fault. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
};

const bodySchema = z.object({ error: z.object({ type: z.string() }) });

const CHECK_ENDPOINT = "Check ANTHROPIC_BASE_URL and FORGE_MODEL_API.";

export const ADVICE: Advice = {
  connection: "Check ANTHROPIC_BASE_URL, and HTTPS_PROXY if it is set.",
  unreadable: CHECK_ENDPOINT,
  auth: "Check ANTHROPIC_API_KEY, and that it may use FORGE_MODEL.",

  rejected(message, status) {
    if (message.includes("max_tokens")) return "Check FORGE_MODEL_MAX_OUTPUT_TOKENS.";
    if (/effort|adaptive/.test(message)) return "Change or unset FORGE_MODEL_REASONING_EFFORT.";

    return status === 404 ? `Check FORGE_MODEL. ${CHECK_ENDPOINT}` : "Check FORGE_MODEL.";
  },
};

export function readMessagesError(body: unknown, status: number | undefined): ProviderError {
  const type = bodySchema.safeParse(body).data?.error.type ?? "";
  return readError(body, STATUS_OF_TYPE[type] ?? status);
}
