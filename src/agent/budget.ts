import type { Spending } from "../domain/outcome.js";
import { count } from "../text/words.js";

/** About what providers charge for a token that they read from their cache. */
const CACHED_WEIGHT = 0.1;

export interface Budget {
  usd: number;
  tokens: number;
  steps: number;
  minutes: number;
}

/** Which limit has been reached, as a sentence for a person. Asked before each request. */
export function exhausted(budget: Budget, spent: Spending): string | undefined {
  const ended = (key: keyof Budget, amount: string): string =>
    `The budget of ${amount} ran out (budget.${key}).`;

  if (spent.steps >= budget.steps) return ended("steps", count(budget.steps, "step"));
  if (countedTokens(spent) >= budget.tokens) return ended("tokens", count(budget.tokens, "token"));
  if (spent.usd >= budget.usd) return ended("usd", `$${budget.usd}`);
  if (remainingMs(budget, spent) <= 0) return ended("minutes", count(budget.minutes, "minute"));
  return undefined;
}

function countedTokens({ inputTokens, cachedTokens, outputTokens }: Spending): number {
  return inputTokens - cachedTokens + cachedTokens * CACHED_WEIGHT + outputTokens;
}

export function remainingMs(budget: Budget, spent: Spending): number {
  return budget.minutes * 60_000 - spent.activeMs;
}
