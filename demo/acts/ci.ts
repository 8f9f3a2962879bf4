import assert from "node:assert/strict";
import { shortSha } from "../../src/text/words.js";
import { until } from "../../test/support/forge-process.js";
import { git } from "../../test/support/git.js";
import { call, type Step } from "../../test/support/scripted-model.js";
import { followRun } from "../follow.js";
import { having, read, replace, runTests } from "../script.js";
import type { Stage } from "../stage.js";
import { diffPanel, markdown, panel, say } from "../terminal.js";

const FILE = "src/discount.js";

const FILES = {
  [FILE]: `/** A total less a discount, in cents. */
export function withDiscount(total, percent) {
  return total - (total * percent) / 100;
}
`,

  "test/discount.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { withDiscount } from "../src/discount.js";

test("a discount is rounded to a cent", () => {
  assert.equal(withDiscount(1999, 15), 1699);
});
`,
};

const SCRIPT: Step[] = [
  having(/Failing tests: .*a discount is rounded to a cent/, read(FILE)),
  call("plan_edits", {
    summary: "Round the discount to a whole cent, as withTip() does.",
    edits: [{ path: FILE, reason: "15% of 1999 is 299.85" }],
  }),
  replace(FILE, "(total * percent) / 100", "Math.round((total * percent) / 100)"),
  runTests,
  call("plan_commit", { message: "Round a discount to whole cents" }),
  call("commit_changes", { accept_risks: "The test that fails in CI already covers this." }),
  { text: "withDiscount() returned fractions of a cent. It now rounds the discount." },
];

export async function repairRedCi(stage: Stage): Promise<void> {
  const { github, repo, script } = stage;
  script?.push(...SCRIPT);

  repo.enableCi({ command: "npm test" });
  const pull = await repo.openPull({
    head: "discounts",
    title: "Add discounts",
    files: FILES,
    labels: ["forge"],
  });
  const red = pull.headSha;
  say(
    `A maintainer opens pull request #${pull.number}, with the label "forge". CI runs its tests.`,
  );

  await github.settled();
  assert.equal(showCheck(stage, red), "failure", "CI did not fail.");
  say("Nobody asks for anything. Forge waits until CI has been quiet for 10 s, and reads the log.");

  await followRun(stage, pull.number);
  diffPanel("The repair", git(repo.gitDir, "diff", red, pull.headSha));

  await github.settled();
  assert.equal(showCheck(stage, pull.headSha), "success", "CI still fails after the repair.");

  const status = await until("Forge to report that CI is green", () =>
    repo.comments(pull.number).find(({ body }) => body.includes("**CI is green**")),
  );
  panel(`Forge's status comment on #${pull.number}`, markdown(status.body));
}

/** Returns the check's conclusion. */
function showCheck({ repo }: Stage, sha: string): string {
  const check = repo.checkRuns.findLast((it) => it.suite.sha === sha && it.name === "test");
  const colour = check.conclusion === "success" ? "green" : "red";

  say(`The check "test" on ${shortSha(sha)} is ${colour}.`);
  return check.conclusion;
}
