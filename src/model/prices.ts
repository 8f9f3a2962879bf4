import { calcPrice, type PriceCalculation, type Usage } from "@pydantic/genai-prices";
import type { ModelSettings } from "../config/model.js";
import type { Consumption } from "./usage.js";

const DEFAULT_CONTEXT_TOKENS = 128_000;
const SNAPSHOT_DATE = /-\d{4}-?\d{2}-?\d{2}$/;

export function contextTokensOf(settings: ModelSettings): number {
  return (
    settings.contextTokens ?? lookUp(settings, {})?.model.context_window ?? DEFAULT_CONTEXT_TOKENS
  );
}

/** Undefined when the price is unknown. */
export function costOf(consumption: Consumption, settings: ModelSettings): number | undefined {
  const { usage, cacheWriteTokens, reportedCostUsd } = consumption;
  const { prices } = settings;

  // A gateway that does not know the price reports 0, and the operator's prices know better.
  if (reportedCostUsd || (reportedCostUsd === 0 && !prices)) return reportedCostUsd;

  if (prices) {
    const plainTokens = usage.inputTokens - usage.cachedTokens - cacheWriteTokens;
    const microdollars =
      plainTokens * prices.input +
      usage.cachedTokens * prices.cacheRead +
      cacheWriteTokens * prices.cacheWrite +
      usage.outputTokens * prices.output;

    return microdollars / 1_000_000;
  }

  return lookUp(settings, {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: cacheWriteTokens,
  })?.total_price;
}

/** Uses the table that ships with the package. It is never updated over the network. */
function lookUp(settings: ModelSettings, usage: Usage): PriceCalculation | null {
  const { name, provider, baseUrl } = settings;

  // There the name is a deployment's, which says nothing about the model behind it.
  if (provider === "azure") return null;
  if (provider !== "other") return calcPrice(usage, name, { providerId: provider });

  const byHost = calcPrice(usage, name, { providerApiUrl: baseUrl });
  if (byHost) return byHost;

  // A gateway passes the maker's own name on. A looser match would give a small local model,
  // such as deepseek-r1:8b, the price and window of its hosted namesake.
  const byName = calcPrice(usage, name);
  return byName && [name, name.replace(SNAPSHOT_DATE, "")].includes(byName.model.id)
    ? byName
    : null;
}
