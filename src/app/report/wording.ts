// The sentences about a run that GitHub and the terminal share. Plain text.
import type { Outcome, Spending } from "../../domain/outcome.js";
import { count, duration } from "../../text/words.js";

/** Why the work is unfinished, if it is. */
export function shortfall({ ending }: Outcome): string | undefined {
  return ending.kind === "stopped" || ending.kind === "failed" ? ending.detail : undefined;
}

export function costWords(spent: Spending): string {
  return `Cost: ${spendingWords(spent)}`;
}

export function spendingWords(spent: Spending): string {
  const { steps, inputTokens, outputTokens, usd, unpricedSteps, estimatedSteps } = spent;
  const dollars = `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
  const price =
    unpricedSteps === 0
      ? dollars
      : unpricedSteps === steps
        ? "price unknown"
        : `at least ${dollars}`;
  const tokens = `${estimatedSteps > 0 ? "about " : ""}${count(inputTokens + outputTokens, "token")}`;

  return `${price}, ${tokens}, ${count(steps, "step")}, ${duration(spent.activeMs)}`;
}

export function addSpending(a: Spending, b: Spending): Spending {
  return {
    steps: a.steps + b.steps,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    usd: a.usd + b.usd,
    unpricedSteps: a.unpricedSteps + b.unpricedSteps,
    estimatedSteps: a.estimatedSteps + b.estimatedSteps,
    activeMs: a.activeMs + b.activeMs,
  };
}
