import type { ModelSettings } from "../config/model.js";
import type { ModelFailure } from "../domain/model.js";
import type { Fault, ModelApi } from "./wire/model-api.js";

/** Only `unavailable` is worth another try. */
export interface Diagnosis {
  kind: ModelFailure["kind"];
  /** What happened, without a full stop. It can end up on a public issue, so it names no host. */
  reason: string;
  advice: string;
}

const MAX_QUOTE_LENGTH = 400;
const SHORTEST_REAL_KEY = 8;
const ORGANISATION_ID = /\borg[-_][A-Za-z0-9]{6,}/g;
const TRY_LATER = "Try again later.";

export function diagnose(fault: Fault, api: ModelApi, settings: ModelSettings): Diagnosis {
  switch (fault.kind) {
    case "error":
      return diagnoseError(fault.body, fault.status, api, settings);
    case "connection":
      return {
        kind: "unavailable",
        reason: `The connection to the model failed${fault.code ? ` (${fault.code})` : ""}`,
        advice: api.advice.connection,
      };
    case "timeout":
      return {
        kind: "unavailable",
        reason: `The model did not finish its reply in ${settings.timeoutMs / 1000} s`,
        advice: "If it is slow, raise FORGE_MODEL_TIMEOUT_SECONDS.",
      };
    case "unfinished":
      return {
        kind: "unavailable",
        reason: "The model's reply broke off before its end",
        advice: TRY_LATER,
      };
    case "filtered":
      return {
        kind: "filtered",
        reason: "The provider's content filter stopped the reply",
        advice: "Reword the task, or review the filter's settings.",
      };
    case "unreadable":
      return {
        kind: "rejected",
        reason: "The server's answer is not a model's reply",
        advice: api.advice.unreadable,
      };
  }
}

function diagnoseError(
  body: unknown,
  status: number | undefined,
  api: ModelApi,
  { apiKey }: ModelSettings,
): Diagnosis {
  const { cause, message } = api.readError(body, status);
  const detail = [status, quote(message, apiKey)].filter(Boolean).join(": ") || "no reason given";

  switch (cause) {
    case "quota":
      return {
        kind: "quota",
        reason: `The model account is out of credit or over its spending limit (${detail})`,
        advice: "Add credit or raise the limit with the provider.",
      };
    case "auth":
      return {
        kind: "auth",
        reason: `The model provider denied access (${detail})`,
        advice: api.advice.auth,
      };
    case "overflow":
      return {
        kind: "overflow",
        reason: `The conversation does not fit the model's context window (${detail})`,
        advice: "Set FORGE_MODEL_CONTEXT_TOKENS to the real size, or split the task.",
      };
    case "transient":
      return {
        kind: "unavailable",
        reason: `The model provider is busy or failing (${detail})`,
        advice: TRY_LATER,
      };
    case "rejected":
      return {
        kind: "rejected",
        reason: `The model provider refused the request (${detail})`,
        advice: api.advice.rejected(message, status),
      };
  }
}

/** One short line. The key goes first, so that the cut cannot leave half of it. */
function quote(message: string, apiKey: string | undefined): string {
  const line = withoutKey(message, apiKey)
    .replace(ORGANISATION_ID, "[id]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}…` : line;
}

function withoutKey(text: string, apiKey: string | undefined): string {
  if (!apiKey) return text;

  // A placeholder such as "x" would be found inside ordinary words.
  if (apiKey.length < SHORTEST_REAL_KEY && /^\w+$/.test(apiKey)) {
    return text.replace(/\w+/g, (word) => (word === apiKey ? "[key]" : word));
  }
  return text.replaceAll(apiKey, "[key]");
}
