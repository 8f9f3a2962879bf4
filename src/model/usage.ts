import type { ModelSettings } from "../config/model.js";
import type { Usage } from "../domain/model.js";
import type { ReportedUsage } from "./wire/model-api.js";

export interface Consumption {
  usage: Usage;
  /** Part of the input, like the cached tokens. Some providers charge extra for them. */
  cacheWriteTokens: number;
  reportedCostUsd?: number;
}

const CHARACTERS_PER_TOKEN = 4;

/** Where the provider's report is silent, the sizes of both messages stand in. */
export function consumptionOf(report: ReportedUsage, sent: object, received: unknown): Consumption {
  // No request is empty, so a zero for the input comes from a server that does not count.
  const input = report.inputTokens || undefined;
  const output = input && report.outputTokens;

  const inputTokens = input ?? estimate(sent);
  const cachedTokens = Math.min(report.cachedTokens ?? 0, inputTokens);

  return {
    usage: {
      inputTokens,
      outputTokens: output ?? estimate(received),
      cachedTokens,
      ...(output === undefined && { estimated: true }),
    },
    cacheWriteTokens: Math.min(report.cacheWriteTokens ?? 0, inputTokens - cachedTokens),
    reportedCostUsd: report.costUsd,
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
