import { z } from "zod";
import type { ModelSettings } from "../config/model.js";
import type { Usage } from "../core/model.js";

export interface Consumption {
  usage: Usage;
  /** Part of the input, like the cached tokens. Some providers charge extra for them. */
  cacheWriteTokens: number;
  reportedCostUsd?: number;
}

const CHARACTERS_PER_TOKEN = 4;

// An odd figure must not cost a good reply, so whatever does not fit counts as not reported.
const amount = z.number().nonnegative().optional().catch(undefined);
const cacheDetails = z.object({ cached_tokens: amount, cache_write_tokens: amount }).catch({});

const reportSchema = z
  .object({
    // Chat Completions
    prompt_tokens: amount,
    completion_tokens: amount,
    prompt_tokens_details: cacheDetails.optional(),
    // Responses
    input_tokens: amount,
    output_tokens: amount,
    input_tokens_details: cacheDetails.optional(),
    // DeepSeek
    prompt_cache_hit_tokens: amount,
    // OpenRouter
    cost: amount,
  })
  .catch({});

/** Reads the provider's report. Where it is silent, the sizes of both messages stand in. */
export function readUsage(reported: unknown, sent: object, received: unknown): Consumption {
  const report = reportSchema.parse(reported);
  const cache = report.prompt_tokens_details ?? report.input_tokens_details;

  // No request is empty, so a zero for the input comes from a server that does not count.
  const input = report.prompt_tokens || report.input_tokens || undefined;
  const output = input && (report.completion_tokens ?? report.output_tokens);

  const inputTokens = input ?? estimate(sent);
  const cacheReads = cache?.cached_tokens || report.prompt_cache_hit_tokens || 0;
  const cachedTokens = Math.min(cacheReads, inputTokens);

  return {
    usage: {
      inputTokens,
      outputTokens: output ?? estimate(received),
      cachedTokens,
      ...(output === undefined && { estimated: true }),
    },
    cacheWriteTokens: Math.min(cache?.cache_write_tokens ?? 0, inputTokens - cachedTokens),
    reportedCostUsd: report.cost,
  };
}

/**
 * On Responses, llama.cpp calls a reply "completed" that the output limit or the end of the window
 * cut off. Only the counts show it. A count beyond a limit means that the server has another.
 */
export function endsAtLimit(usage: Usage, settings: ModelSettings): boolean {
  const { inputTokens, outputTokens, estimated } = usage;
  const { maxOutputTokens, contextTokens } = settings;
  if (estimated) return false;

  return outputTokens === maxOutputTokens || inputTokens + outputTokens === contextTokens;
}

function estimate(message: unknown): number {
  return Math.ceil(JSON.stringify(message).length / CHARACTERS_PER_TOKEN);
}
