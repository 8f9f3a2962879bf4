import { expect, test } from "vitest";
import { exhausted } from "../../src/agent/budget.js";

const budget = { usd: 5, tokens: 1000, steps: 10, minutes: 1 };
const spent = { steps: 1, usd: 0, activeMs: 0, inputTokens: 5400, cachedTokens: 5000 };

test("a cached token counts as a tenth", () => {
  expect(exhausted(budget, { ...spent, outputTokens: 99 })).toBeUndefined();
  expect(exhausted(budget, { ...spent, outputTokens: 100 })).toContain("budget.tokens");
});
