import { isRecord } from "../../text/json.js";
import type { ProviderError } from "./model-api.js";

const QUOTA_CODES = [
  "insufficient_quota",
  "credit_balance_exhausted",
  "organization_spend_limit_exceeded",
  "project_spend_limit_exceeded",
  "organization_usage_limit_exceeded",
];

const RATE_LIMIT_WORDS = /rate.?limit|too many requests|tokens per min/i;

/** Providers share no code for this. The loop tries a fresh conversation for any that is missing. */
const OVERFLOW_WORDS = [
  "context_length_exceeded",
  "exceeds the context window", // OpenAI
  "prompt is too long", // Anthropic
  "request_too_large", // Anthropic
  "input token count", // Gemini
  "maximum context length", // OpenRouter, vLLM, proxies
  "available context size", // llama.cpp
  "prompt too long", // Ollama
  "than the context length", // Ollama, LM Studio
  "context length is only", // vLLM
  "maximum prompt length", // xAI
  "exceed context limit", // Anthropic
];

export function readError(body: unknown, httpStatus: number | undefined): ProviderError {
  const error = unwrap(body);
  const message = wordsOf(error);
  const codes = [error.type, error.code].filter((code) => typeof code === "string");

  // Inside a stream, OpenRouter and Gemini give the status as the code.
  const status = httpStatus ?? (typeof error.code === "number" ? error.code : undefined);

  return { cause: causeOf(status, codes, message), message };
}

function causeOf(
  status: number | undefined,
  codes: string[],
  message: string,
): ProviderError["cause"] {
  const words = [...codes, message].join(" ").toLowerCase();

  // A 429 can mean no money, and Anthropic says so with a 400.
  if (status === 402 || codes.some((code) => QUOTA_CODES.includes(code))) return "quota";
  if (/credit balance is too low|specified api usage limits/.test(words)) return "quota";

  // Gemini refuses a key with a 400.
  if (status === 401 || status === 403) return "auth";
  if (/invalid_api_key|api key not valid|pass a valid api key/.test(words)) return "auth";

  // One request that is larger than a whole minute's allowance never passes by waiting.
  if (words.includes("request too large")) return "overflow";

  // A limit on tokens per minute is often worded like an overflow.
  if (status === 429 || RATE_LIMIT_WORDS.test(words)) return "transient";
  if (status === 413 || OVERFLOW_WORDS.some((part) => words.includes(part))) return "overflow";

  // llama.cpp reports its missing flag as a 500.
  if (words.includes("--jinja")) return "rejected";

  if (status === undefined) {
    return codes.some((code) => code.startsWith("invalid_")) ? "rejected" : "transient";
  }
  return status === 408 || status === 409 || status >= 500 ? "transient" : "rejected";
}

/** Errors come bare, under `error`, in an array (Gemini), or as a string. */
function unwrap(body: unknown): Record<string, unknown> {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  if (!isRecord(first)) return { message: first ?? "" };
  if (isRecord(first.error)) return first.error;

  return { ...first, message: first.message ?? first.error ?? first.detail };
}

function wordsOf(error: Record<string, unknown>): string {
  // OpenRouter's own message is generic; the upstream's is in the metadata.
  const upstream = isRecord(error.metadata) ? error.metadata.raw : undefined;

  return [error.message ?? error, upstream ?? ""]
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join(" ")
    .trim();
}
