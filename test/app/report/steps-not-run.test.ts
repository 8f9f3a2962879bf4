import { expect, test } from "vitest";
import { checkRunReport } from "../../../src/app/report/check-run.js";
import { terminalReport } from "../../../src/app/report/terminal.js";
import { smallFix } from "./outcomes.js";

test("the steps of CI that did not run are listed as text, and the verdict stands", () => {
  const step = { source: "ci.yml", step: "scan <img src=x>", reason: "program" };
  const outcome = smallFix(["proven"], { stepsNotRun: [step] });
  const { title, summary } = checkRunReport(outcome);

  expect(title).toMatch(/^Verified/);
  expect(summary).toMatch(/did not run 1 step of CI.*scan.*does not install its program/s);
  expect(summary).not.toContain("<img");
  expect(terminalReport(outcome, undefined)).toContain("scan <img src=x> (ci.yml): set-up");
  expect(checkRunReport(smallFix()).summary).not.toContain("of CI");
});
