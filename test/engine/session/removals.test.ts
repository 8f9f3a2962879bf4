import { expect, test } from "vitest";
import { checkRunReport } from "../../../src/app/report/check-run.js";
import { runLocal } from "../../support/local-run.js";
import { BUGGY, done, FIXED, plan, project, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

test("exports that a comment replaced need a reason, and the report names them", async () => {
  const others = "exports.half = (a) => a / 2;\nexports.twice = (a) => a * 2;\n";
  const lazy = together(
    plan(),
    write("src/add.js", `${FIXED}// The rest is unchanged.\n`),
    call("plan_commit", { message: "Mend the sum" }),
    call("commit_changes"),
    call("commit_changes", { accept_risks: "Nothing uses them." }),
  );
  const files = project({ "src/add.js": BUGGY + others });
  const run = await runLocal({ files, script: [lazy, done, done, done] });

  expect(run.results("plan_commit")[0].text).toContain("src/add.js loses 2 exports: half, twice.");
  expect(run.results("commit_changes")[0].errorType).toBe("risks_not_accepted");
  expect(JSON.stringify(checkRunReport(run.outcome))).toContain("loses 2 exports: half, twice.");
});
