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

const run = (status, totals) => ({
  command: "npm test",
  status,
  exitCode: status === "passed" ? 0 : 1,
  durationMs: 800,
  output: status === "passed" ? "ok" : "not ok 1 - counts the first price",
  failingTests: [],
  totals,
});

/** A one-line fix, with one criterion for each verdict. */
export function smallFix(verdicts = ["proven"], evidence = {}, changes = {}) {
  const criteria = verdicts.map((_, index) => ({
    id: `C${index + 1}`,
    text: `total() counts every price, case ${index + 1}`,
    origin: "person",
    check: "npm test",
  }));
  const proofs = verdicts.map((verdict, index) => ({
    criteria: [`C${index + 1}`],
    verdict,
    tests: verdict === "proven" ? ["counts the first price"] : [],
    before: run("failed", { passed: 1, failed: 1, skipped: 0 }),
  }));
  const result = {
    role: "check",
    criteria: criteria.map(({ id }) => id),
    after: run("passed", { passed: 2, failed: 0, skipped: 0 }),
    verdict: "passed",
  };
  const paths = ["src/total.js", "test/total.test.js"];

  return outcomeOf("", 0, {
    ending: { kind: "changed" },
    plan: {
      summary: "Start the loop in total() at 0.",
      edits: paths.map((path) => ({ path, reason: "The fix, and its test" })),
      criteria,
      risks: [],
    },
    criteria,
    account:
      "total() began its loop at index 1, so it skipped the first price. It now starts at 0, " +
      "and a new test covers a list of three prices.",
    work: {
      base: "a".repeat(40),
      head: "b".repeat(40),
      commits: [{ risks: [] }],
      changes: paths.map((path) => ({ path, status: "modified", linesAdded: 1, linesRemoved: 1 })),
      evidence: {
        commit: "b".repeat(40),
        verdict: "verified",
        productChanged: true,
        results: [result],
        redefinitions: [],
        proofs,
        ...evidence,
      },
    },
    ...changes,
  });
}

/** What GitHub shows before any fold is opened, with its markup and each fold's title. */
export function openPart(markdown) {
  let depth = 0;

  return markdown
    .split("\n")
    .filter((row) => {
      const shown = depth === 0;
      if (row.startsWith("<details>")) depth++;
      if (row.startsWith("</details>")) depth--;
      return shown;
    })
    .join("\n");
}
