import { z } from "zod";
import type { ReportedUsage } from "../wire/model-api.js";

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
    total_tokens: amount,
    // DeepSeek
    prompt_cache_hit_tokens: amount,
    // OpenRouter
    cost: amount,
    is_byok: z.boolean().optional().catch(undefined),
    cost_details: z.object({ upstream_inference_cost: amount }).optional().catch(undefined),
  })
  .catch({});
type Report = z.infer<typeof reportSchema>;

export function readUsage(reported: unknown): ReportedUsage {
  const report = reportSchema.parse(reported);
  const cache = report.prompt_tokens_details ?? report.input_tokens_details;
  const input = report.prompt_tokens || report.input_tokens;
  const output = report.completion_tokens ?? report.output_tokens;

  // Gemini's thinking is in the total alone.
  const beyondInput = input && report.total_tokens ? report.total_tokens - input : 0;

  return {
    inputTokens: input,
    outputTokens: beyondInput > (output ?? 0) ? beyondInput : output,
    cachedTokens: cache?.cached_tokens || report.prompt_cache_hit_tokens,
    cacheWriteTokens: cache?.cache_write_tokens,
    costUsd: costOf(report),
  };
}

/** With the operator's own provider key, OpenRouter's `cost` is only its fee. */
function costOf({ cost, is_byok, cost_details }: Report): number | undefined {
  if (!is_byok) return cost;

  const upstream = cost_details?.upstream_inference_cost;
  return upstream ? upstream + (cost ?? 0) : undefined;
}
