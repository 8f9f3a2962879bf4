import { expect, test } from "vitest";
import { checkRunReport } from "../../src/app/report/check-run.js";
import { isVerified } from "../../src/domain/evidence.js";
import { verify } from "../../src/proof/verify.js";
import { runLocal } from "../support/local-run.js";
import { CHECK, commit, done, FIXED, plan, project, together, write } from "../support/project.js";
import { twoCommits } from "../support/two-commits.js";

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
  expect(checkRunReport(run.outcome).conclusion).toBe("action_required");
});

test("a failure that does not come again is flaky, and not held against the change", async () => {
  const { base, head, parts } = await twoCommits(project(), { "src/add.js": FIXED });
  let isFirst = true;

  async function checkout(commit, options) {
    const real = await parts.workspace.checkout(commit, options);
    if (commit === head && isFirst) await real.files.write("test/once.js", Buffer.from("throw 1"));
    isFirst = false;
    return real;
  }
  const unsteady = { ...parts, workspace: { ...parts.workspace, checkout } };

  expect(await verify({ base, head, claims: [] }, unsteady)).toMatchObject({
    verdict: "verified",
    results: [{ verdict: "passed", flaky: true }],
  });
});

test("a run that ends with no change does not wait for the base's checks", async () => {
  const files = { ...project(), ".github/forge.yml": "checks: [sleep 1000]" };
  const run = await runLocal({ files, script: [done] });

  expect(run.outcome.ending.kind).toBe("unchanged");
});
