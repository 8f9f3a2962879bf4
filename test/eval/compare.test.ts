import { expect, test } from "vitest";
import { compare, comparisonReport } from "../../src/eval/compare.js";
import { totalsOf } from "../../src/eval/report.js";
import { emptyResults } from "../../src/eval/results.js";

function results(...tasks) {
  const spent = { ...totalsOf([]).spent, steps: 3, usd: 0.5 };
  const usual = { title: "Mend it", textDigest: "same", verdict: "proven", verified: true, spent };

  return { ...emptyResults({}), tasks: tasks.map((task) => ({ ...usual, ...task })) };
}

test("totals cover only the tasks that both results have, and the others are named", () => {
  const comparison = compare(
    results({ commit: "both", solved: true }, { commit: "first", solved: true }),
    results({ commit: "second", solved: true }, { commit: "both", solved: false, textDigest: "x" }),
  );

  expect(comparison.totals).toMatchObject({
    a: { tasks: 1, solved: 1, falselyProven: 0, spent: { usd: 0.5 } },
    b: { tasks: 1, solved: 0, falselyProven: 1, spent: { usd: 0.5 } },
  });
  expect(comparisonReport({ a: "a.json", b: "b.json" }, comparison)).toMatch(
    /both .* lost .*another text in B: both.*Only in A.*: first.*Only in B.*: second/s,
  );
});
