import { z } from "zod";
import type { ReportedUsage } from "../../wire/model-api.js";

const amount = z.number().nonnegative().optional().catch(undefined);

const reportSchema = z
  .object({
    input_tokens: amount,
    output_tokens: amount,
    cache_read_input_tokens: amount,
    cache_creation_input_tokens: amount,
  })
  .catch({});

/** Here `input_tokens` is only what was neither read from the cache nor written to it. */
export function readUsage(reported: unknown): ReportedUsage {
  const {
    input_tokens: plain = 0,
    output_tokens: outputTokens,
    cache_read_input_tokens: cachedTokens = 0,
    cache_creation_input_tokens: cacheWriteTokens = 0,
  } = reportSchema.parse(reported);

  const inputTokens = plain + cachedTokens + cacheWriteTokens;
  return { inputTokens, outputTokens, cachedTokens, cacheWriteTokens };
}
