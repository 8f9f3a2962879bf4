import type { Spending } from "../core/outcome.js";
import { count } from "../core/words.js";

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
  if (spent.inputTokens + spent.outputTokens >= budget.tokens) {
    return ended("tokens", count(budget.tokens, "token"));
  }
  if (spent.usd >= budget.usd) return ended("usd", `$${budget.usd}`);
  if (remainingMs(budget, spent) <= 0) return ended("minutes", count(budget.minutes, "minute"));
  return undefined;
}

export function remainingMs(budget: Budget, spent: Spending): number {
  return budget.minutes * 60_000 - spent.activeMs;
}
