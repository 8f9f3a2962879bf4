import assert from "node:assert/strict";
import { git } from "../../test/support/git.js";
import { call, type Step } from "../../test/support/scripted-model.js";
import { followRun } from "../follow.js";
import { commit, having, read, replace, runTests } from "../script.js";
import type { Stage } from "../stage.js";
import { diffPanel, markdown, panel, say } from "../terminal.js";

const ISSUE = {
  title: "split() loses cents",
  body: `\`split(1000, 3)\` gives \`[333, 333, 333]\`, so a cent of the bill is never paid.
And \`split(1000, 0)\` quietly gives \`[]\`.

## Acceptance criteria

- [ ] The shares add up to the total
- [ ] Splitting between nobody is refused
`,
};

const NEW_TESTS = `
test("odd cents go to the first people", () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});

test("a bill cannot be split between nobody", () => {
  assert.throws(() => split(1000, 0), /at least one person/);
});
`;

const BUG = `  const share = Math.round(total / people);
  return Array.from({ length: people }, () => share);`;

// With two flaws that the tests do not catch, for the review to find.
const FIX = `  if (people < 1) throw new Error("A bill needs at least one person");

  const share = Math.floor(total / people);
  const oddCents = total % people;
  return Array.from({ length: people }, (_, index) => share + (index < oddCents ? 1 : 0));`;

const checkOf = (test: string): string =>
  `node --test --test-name-pattern=${test} test/split.test.js`;

const SCRIPT: Step[] = [
  call("search_code", { query: "function split" }),
  read("src/split.js"),
  read("test/split.test.js"),
  call("plan_edits", {
    summary: "Round each share down, then hand out the odd cents one by one.",
    edits: [
      { path: "src/split.js", reason: "Hand out the odd cents, and refuse zero people" },
      { path: "test/split.test.js", reason: "Cover both" },
    ],
    criteria: [
      { id: "C1", check: checkOf("odd") },
      { id: "C2", check: checkOf("nobody") },
    ],
  }),
  replace("test/split.test.js", "300]);\n});\n", `300]);\n});\n${NEW_TESTS}`),
  runTests,
  having(/fail 2/, replace("src/split.js", BUG, FIX)),
  runTests,
  ...commit("Make the shares of a bill add up"),
  {
    text:
      "split() gave everyone the same rounded share, so the sum could miss the total. The odd " +
      "cents now go to the first people. Both new tests failed before the change.",
  },
];

export async function labelAnIssue(stage: Stage): Promise<void> {
  const { github, repo, script } = stage;
  script?.push(...SCRIPT);

  const issue = await repo.openIssue({ ...ISSUE, by: "reporter" });
  panel(`Issue #${issue.number} in ${repo.fullName}: ${issue.title}`, markdown(issue.body));

  await repo.label(issue.number, "forge");
  const delivery = github.deliveries.find(({ action }) => action === "labeled");
  assert.equal(delivery?.status, 200, "Forge did not accept the webhook.");
  say('A maintainer adds the label "forge". Forge accepts the signed webhook and starts a run.');

  await followRun(stage, issue.number);

  const [pull] = repo.pulls;
  assert.ok(pull && !pull.draft, "Forge opened no pull request that is ready for review.");
  assert.ok(pull.body.includes(`Closes #${issue.number}`), "The pull request closes no issue.");

  say(`Forge pushed ${pull.head} and opened a pull request.`);
  panel(`Pull request #${pull.number}: ${pull.title}`, markdown(pull.body));
  diffPanel("Its diff", git(repo.gitDir, "diff", `${pull.base}...${pull.head}`));
}
