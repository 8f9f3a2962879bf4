/** An outcome in which every text is `text`, and every list has `length` entries. */
export function outcomeOf(text, length = 1, changes = {}) {
  const many = (make) => Array.from({ length }, (_, index) => make(index));
  const record = {
    command: text,
    status: "failed",
    exitCode: 1,
    durationMs: 1,
    output: text,
    failingTests: [],
  };

  return {
    ending: { kind: "stopped", reason: "budget", detail: text },
    plan: {
      summary: text,
      edits: many(() => ({ path: text, reason: text })),
      criteria: [],
      risks: [text],
    },
    criteria: many((index) => ({ id: `C${index}`, text, origin: "person", check: text })),
    work: {
      base: "a".repeat(40),
      head: "b".repeat(40),
      commits: [{ risks: many((index) => ({ message: index + text })), acceptedBecause: text }],
      changes: many(() => ({ path: text, status: "added", linesAdded: 1, linesRemoved: 0 })),
      evidence: {
        commit: "b".repeat(40),
        verdict: "failing",
        results: many(() => ({ role: "check", criteria: [], after: record, verdict: "failed" })),
        redefinitions: many(() => text),
        proofs: many((index) => ({
          criteria: [`C${index}`],
          verdict: "proven",
          tests: [text],
          before: record,
        })),
        skipped: many(() => text),
      },
      weakenings: many((index) => ({ message: text, expected: index > 20, reason: text })),
    },
    answers: [],
    account: text,
    notes: [],
    model: "scripted",
    spent: {
      steps: 1,
      inputTokens: 1,
      outputTokens: 1,
      cachedTokens: 0,
      usd: 0,
      unpricedSteps: 0,
      estimatedSteps: 0,
      activeMs: 1,
    },
    ...changes,
  };
}
