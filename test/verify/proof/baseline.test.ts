import { expect, test } from "vitest";
import { isVerified } from "../../../src/core/evidence.js";
import { checkRunReport } from "../../../src/report/check-run.js";
import { openBaseline } from "../../../src/verify/proof/baseline.js";
import { runLocal } from "../../support/local-run.js";
import {
  CHECK,
  commit,
  done,
  FIXED,
  plan,
  project,
  together,
  write,
} from "../../support/project.js";

test("a step that already fails hides no later step, and alone verifies nothing", async () => {
  const files = { ...project(), ".github/forge.yml": `checks: ["false && ${CHECK}"]` };
  const criteria = [{ id: "C1", check: "true" }];
  const wrong = together(
    plan(undefined, criteria),
    write("src/add.js", "exports.add = () => 7;\n"),
  );
  const run = await runLocal({
    files,
    script: [together(wrong, commit()), done, together(write("src/add.js", FIXED), commit()), done],
  });

  expect(run.requests[2].last).toMatch(/ran alone.*Newly failing: zero.test.js/s);
  expect(run.outcome.work.evidence.verdict).toBe("no_new_failures");
  expect(isVerified(run.outcome.work.evidence)).toBe(false);
  expect(checkRunReport(run.outcome).conclusion).toBe("neutral");
});

test("a failure that does not come again is flaky, and not held against the change", async () => {
  const record = (status) => ({ command: "check", status, output: "", failingTests: [] });
  const state = { baseline: new Map([["check", record("passed")]]) };
  const baseline = openBaseline({ recorder: { state } });

  expect(await baseline.judge(record("failed"), async () => record("passed"))).toMatchObject({
    verdict: "passed",
    flaky: true,
  });
});
