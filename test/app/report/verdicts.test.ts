import { expect, test } from "vitest";
import { assessEvidence, assessOutcome } from "../../../src/app/report/assessment.js";
import { checkRunOf, checkRunReport } from "../../../src/app/report/check-run.js";
import { evidenceReport } from "../../../src/app/report/evidence.js";
import { evidenceText, terminalReport } from "../../../src/app/report/terminal.js";
import { riskWords } from "../../../src/domain/plan.js";
import { openPart, smallFix } from "./outcomes.js";

const finding = (kind, more = {}) => ({ kind, message: `Saw ${kind}.`, expected: false, ...more });
const withFindings = (...findings) => smallFix(["proven"], { findings });

test.each([
  [["proven"], "1 of 1 criterion proven."],
  [["proven", "inconclusive", "not_checked"], "1 of 3 criteria proven; 2 not proven."],
  [
    ["proven", "proven", "still_holds", "nothing_to_test"],
    "2 of 2 criteria proven; 1 more still holds.",
  ],
  [
    ["proven", "passes_either_way", "still_holds", "still_holds"],
    "1 of 2 criteria proven; 1 not proven; 2 more still hold.",
  ],
  [["new_code"], "1 criterion passes on new code."],
])("%j is counted as: %s", (verdicts, tally) => {
  const outcome = smallFix(verdicts);

  expect(checkRunReport(outcome).title).toBe(`Verified. ${tally}`);
  expect(checkRunReport(outcome).summary).toContain(tally);
  expect(terminalReport(outcome, undefined)).toContain(tally);
});

test("each criterion's verdict stands on the line that names it", () => {
  const outcome = smallFix(["proven", "still_holds", "nothing_to_test"]);

  for (const text of [checkRunReport(outcome).summary, terminalReport(outcome, undefined)]) {
    expect(text).toMatch(/case 1.*proven.*counts the first price/);
    expect(text).toMatch(/case 2.*still holds/);
    expect(text).toMatch(/case 3.*nothing to test/);
  }
});

test("review feedback stays out of the count and the table", () => {
  const outcome = smallFix();
  const thanks = { id: "C2", text: "F1: Nearly there, thanks!", origin: "person", feedback: "F1" };
  const { title, summary } = checkRunReport({
    ...outcome,
    criteria: [...outcome.criteria, thanks],
  });

  expect(title).toBe("Verified. 1 of 1 criterion proven.");
  expect(summary).not.toContain("Nearly there");
});

test.each([["passes_either_way"], ["still_holds"]])(
  "changed source that is only %s says first that nothing is proven",
  (verdict) => {
    const outcome = smallFix([verdict]);
    const { title, summary } = checkRunReport(outcome);

    for (const text of [title, summary, terminalReport(outcome, undefined)]) {
      expect(text).toMatch(/^\**Nothing is proven\./);
    }
  },
);

test("a change to documentation is no miss", () => {
  const outcome = smallFix(["nothing_to_test"], { productChanged: false });
  expect(checkRunReport(outcome)).toMatchObject({ conclusion: "success", title: "Verified." });
});

test("what is called proven is told with the word's limit", () => {
  const limit = "Proven means only that the author's test";

  expect(openPart(checkRunReport(smallFix()).summary)).toContain(limit);
  expect(terminalReport(smallFix(), undefined)).toContain(limit);
  expect(checkRunReport(smallFix(["still_holds"])).summary).not.toContain(limit);
});

test.each([
  ["a proven fix", smallFix(), "success"],
  ["a remark", withFindings(finding("edited_test", { remark: true })), "success"],
  ["what the task asks for", withFindings(finding("deleted_test", { expected: true })), "success"],
  ["a skipped test", withFindings(finding("skipped_test")), "action_required"],
  ["a redefined check", smallFix(["proven"], { redefinitions: ["Changed."] }), "action_required"],
  ["a project with no checks", smallFix([], { verdict: "unchecked" }), "action_required"],
  ["what Forge could not see", smallFix([], { verdict: "not_verified" }), "action_required"],
  ["unfinished work", smallFix(["proven"], {}, { ending: { kind: "stopped" } }), "action_required"],
  ["a failing check", smallFix(["failing"], { verdict: "failing" }), "failure"],
])("the check run of %s", (_, outcome, conclusion) => {
  expect(checkRunReport(outcome).conclusion).toBe(conclusion);
});

test("lost tests, rewritten files, removed exports and the reasons are named in the open", () => {
  const outcome = smallFix(["proven"], {
    verdict: "not_verified",
    reasons: ["npm test timed out on both sides, @team."],
    findings: [
      finding("lost_test", { message: "These no longer run: formats cents." }),
      finding("rewritten_by_check", { path: "src/format.js" }),
    ],
  });
  const risk = {
    kind: "removed",
    ...riskWords('src/a.js says "// ... as before", and lost parse and print.', "Put them back."),
  };
  outcome.work.commits = [{ risks: [risk], acceptedBecause: "Unused." }];
  const open = openPart(checkRunReport(outcome).summary);

  for (const text of [open, terminalReport(outcome, undefined)]) {
    expect(text).toMatch(/must look.*formats cents.*src\/format.js.*timed out on both sides/s);
    expect(text).toMatch(/lost parse and print\.\n.*reason: Unused/);
    expect(text).not.toContain("alters the checks");
  }
  expect(open).not.toContain("@team");
});

test("each finding is an annotation on its line, alarms first", () => {
  const outcome = withFindings(
    finding("edited_test", { path: "a.test.js", line: 3, remark: true }),
    finding("skipped_test", { path: "b.test.js", line: 9 }),
    finding("not_read", { path: "c.test.kt" }),
    finding("base_test_fails"),
  );

  expect(checkRunReport(outcome).annotations).toMatchObject([
    { path: "b.test.js", line: 9, level: "warning", message: "Saw skipped_test." },
    { path: "c.test.kt", line: 1, level: "warning" },
    { path: "a.test.js", line: 3, level: "notice" },
  ]);
});

test("a later round keeps an earlier one's edit to a test, once, but can commit a rewritten file", () => {
  const [skipped, rewritten] = ["skipped_test", "rewritten_by_check"].map((kind) => {
    const outcome = withFindings(finding(kind));
    return {
      ...outcome,
      work: { ...outcome.work, weakenings: [finding(kind, { reason: "Old." })] },
    };
  });
  const measuredAgain = withFindings(finding("skipped_test"));

  expect(checkRunReport(smallFix(), [skipped]).conclusion).toBe("action_required");
  expect(assessOutcome(measuredAgain, [skipped]).findings).toMatchObject([{ reason: "Old." }]);
  expect(checkRunReport(smallFix(), [rewritten]).conclusion).toBe("success");
});

test("a later round that restores a skipped test clears the alarm, and one that does not keeps it", () => {
  const skip = finding("skipped_test", { path: "a.test.js" });
  const first = withFindings(skip);
  first.work.weakenings = [skip];
  const after = (overAllRounds) => checkRunReport(smallFix(["proven"], { overAllRounds }), [first]);

  expect(after([]).conclusion).toBe("success");
  expect(after([skip]).conclusion).toBe("action_required");
});

test("a change to a source file's comments says first that nothing is proven", () => {
  const outcome = smallFix(["passes_either_way"], { productChanged: false });
  expect(terminalReport(outcome)).toMatch(/^Nothing is proven\./);
});

test("evidence is reported without a run or a task, by its changed tests", () => {
  const changedTests = [
    { name: "counts the first price", path: "test/total.test.js", verdict: "proven" },
    { name: "sums nothing", verdict: "passes_either_way" },
  ];
  const assessment = assessEvidence(smallFix([], { changedTests }).work.evidence);

  expect(checkRunOf(assessment)).toMatchObject({
    conclusion: "success",
    title: "Verified. 1 of 2 changed tests proven; 1 not proven.",
  });
  for (const text of [evidenceReport(assessment), evidenceText(assessment)]) {
    expect(text).toMatch(/counts the first price.*proven.*\n.*sums nothing.*passes either way/);
  }
});
