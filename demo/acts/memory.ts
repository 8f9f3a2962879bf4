import assert from "node:assert/strict";
import { until } from "../../test/support/forge-process.js";
import { git } from "../../test/support/git.js";
import { call, type Step } from "../../test/support/scripted-model.js";
import { followRun } from "../follow.js";
import { commit, having, read, replace } from "../script.js";
import type { Stage } from "../stage.js";
import { diffPanel, markdown, panel, say } from "../terminal.js";

const FILE = "src/tip.js";
const MESSAGE = "Refuse a total that is not whole cents";
const LEARNING_LIMIT_MS = 15 * 60_000;

const ISSUE = {
  title: "withTip() should refuse half cents",
  body: "`withTip(19.99, 10)` gives `21.99`. A total that is not whole cents should be refused.",
  labels: ["forge"],
};

const NEW_TEST = `test("a total must be whole cents", () => {
  assert.throws(() => withTip(19.99, 10), /whole cents/);
});

`;

// The very mistake that the review objected to.
const GUARD = `  if (!Number.isInteger(total)) throw new Error("A total must be whole cents");\n`;

const SCRIPT: Step[] = [
  read(FILE),
  call("plan_edits", {
    summary: "Refuse a total that is not an integer.",
    edits: [
      { path: FILE, reason: "Add the check" },
      { path: "test/tip.test.js", reason: "Cover it" },
    ],
    criteria: [{ id: "C1", check: "node --test test/tip.test.js" }],
  }),
  replace("test/tip.test.js", 'test("a tip', `${NEW_TEST}test("a tip`),
  replace(FILE, "  if (percent", `${GUARD}  if (percent`),
  call("plan_commit", { message: MESSAGE }),
  having(/Verdict: blocked[\s\S]*breaks lesson L1/, replace(FILE, "new Error(", "new BillError(")),
  ...commit(MESSAGE),
  { text: "withTip() now refuses a total that is not whole cents, with a BillError." },
];

export async function followALesson(stage: Stage): Promise<void> {
  const { repo, script } = stage;
  await showWhatWasLearnt(stage);

  await repo.merge(repo.pulls[0].number);
  script?.push(...SCRIPT);
  const issue = await repo.openIssue(ISSUE);
  say("The maintainer merges the pull request, and labels a second issue.");
  panel(`Issue #${issue.number}: ${issue.title}`, markdown(issue.body));
  if (script) say("The scripted agent is about to repeat the mistake that was reviewed.");

  const events = await followRun(stage, issue.number);
  const [blocker] = events
    .flatMap((event) => (event.type === "commit_planned" ? event.plan.blockers : []))
    .filter(({ kind }) => kind === "lesson");

  // A real model may well follow the lesson unprompted.
  assert.ok(blocker || !script, "The lesson did not stop the commit.");
  const why = blocker?.message.replaceAll("\\", "\\\\");
  if (why) panel("Why the first commit was blocked", markdown(why));

  const pull = repo.pulls.at(-1);
  const diff = git(repo.gitDir, "diff", `${pull.base}...${pull.head}`);
  assert.ok(!blocker || !/^\+.*throw new Error\(/m.test(diff), "The mistake was published.");

  say(
    blocker ? "The agent corrected it, and no reviewer had to say it twice." : "None was broken.",
  );
  panel(`Pull request #${pull.number}: ${pull.title}`, markdown(pull.body));
  diffPanel("Its diff", diff);
}

async function showWhatWasLearnt({ forge, repo, followed, script }: Stage): Promise<void> {
  const [{ number }] = repo.pulls;
  const revision = [...followed].at(-1) ?? "";
  const isDone = (row: string): boolean =>
    row.includes("Memory is up to date") && row.includes(revision);
  await until("Forge to learn from the review", () => forge.output.some(isDone), LEARNING_LIMIT_MS);

  const notice = repo.comments(number).find(({ body }) => body.includes("Forge learnt"));
  assert.ok(notice || !script, "Forge learnt nothing from the review.");

  say("After the revision, Forge asked the model whether each remark was a lasting rule.");
  if (notice) panel(`Forge's comment on #${number}`, markdown(notice.body));
  else say("It found none.");
}
