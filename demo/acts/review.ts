import assert from "node:assert/strict";
import { shortSha } from "../../src/text/words.js";
import { git } from "../../test/support/git.js";
import { BOT } from "../../test/support/github/index.js";
import { call, type Step } from "../../test/support/scripted-model.js";
import { followRun } from "../follow.js";
import { commit, having, read, replace, runTests } from "../script.js";
import type { Stage } from "../stage.js";
import { diffPanel, markdown, panel, say } from "../terminal.js";

const FILE = "src/split.js";

/** Worded to fit any model's fix. Each goes on the first new line that matches `near`. */
const REMARKS = [
  {
    near: /throw/,
    body:
      "A rule for all of `src/`: never `throw new Error(...)`. Throw `BillError` from " +
      "`src/errors.js`, so that callers can tell bad input from a bug.",
  },
  {
    near: /%/,
    body: "Refunds are negative totals. Does `split(-1000, 3)` add up? Please add a test.",
  },
];

const REFUND_TEST = `test("a refund adds up too", () => {
  assert.deepEqual(split(-1000, 3), [-333, -333, -334]);
});

`;

const SCRIPT: Step[] = [
  read("src/errors.js"),
  call("plan_edits", {
    summary: "Throw BillError, and count the odd cents in a way that holds for refunds.",
    edits: [
      { path: FILE, reason: "Both review comments" },
      { path: "test/split.test.js", reason: "Cover refunds" },
    ],
  }),
  replace("test/split.test.js", 'test("a bill cannot', `${REFUND_TEST}test("a bill cannot`),
  runTests,
  having(/fail 1/, replace(FILE, "total % people", "total - share * people")),
  replace(FILE, "new Error(", "new BillError("),
  replace(FILE, "/** Each", 'import { BillError } from "./errors.js";\n\n/** Each'),
  runTests,
  ...commit("Split refunds exactly and throw BillError"),
  call("respond_to_feedback", {
    id: "F1",
    outcome: "addressed",
    reply: "It throws BillError now.",
  }),
  call("respond_to_feedback", {
    id: "F2",
    outcome: "addressed",
    reply: "It did not: the shares came to -1002, because % keeps the sign. Fixed, with a test.",
  }),
  { text: "split() now throws BillError, and a refund's shares add up." },
];

export async function reviseAfterReview(stage: Stage): Promise<void> {
  const { repo, script } = stage;
  const [pull] = repo.pulls;
  const reviewed = repo.head(pull.head);
  script?.push(...SCRIPT);

  const comments = REMARKS.map(({ near, body }) => ({
    path: FILE,
    line: newLineNear(stage, near),
    body,
  }));
  await repo.review(pull.number, { state: "changes_requested", comments });
  say("The maintainer requests changes, in plain words. That needs no command.");
  showThreads(stage);

  await followRun(stage, pull.number);

  const [latest, ...earlier] = repo.log(pull.head);
  assert.ok(
    earlier.some(({ sha }) => sha === reviewed),
    "The branch has no new commit on top of the reviewed one.",
  );
  say("Forge added to the same branch.");
  diffPanel(
    `Commit ${shortSha(latest.sha)}: ${latest.subject}`,
    git(repo.gitDir, "diff", reviewed, latest.sha),
  );

  for (const { comments, resolved } of repo.threads(pull.number)) {
    assert.equal(comments.at(-1).author, BOT, "A thread has no reply from Forge.");
    // A real model may decline a remark, which leaves its thread open.
    assert.ok(resolved || !script, "An addressed thread is still open.");
  }
  say("It replied in each thread, and resolved those that it addressed.");
  showThreads(stage);
}

/** GitHub takes comments only on lines of the diff. */
function newLineNear({ repo }: Stage, near: RegExp): number {
  const [{ base, head }] = repo.pulls;
  const rowsAt = (ref: string): string[] => repo.readFile(ref, FILE).toString().split("\n");

  const old = rowsAt(base);
  const added = rowsAt(head)
    .map((text, index) => ({ text, line: index + 1 }))
    .filter(({ text }) => !old.includes(text));

  const found = added.find(({ text }) => near.test(text)) ?? added[0];
  assert.ok(found, `The pull request adds nothing to ${FILE} to review.`);
  return found.line;
}

function showThreads({ repo }: Stage): void {
  for (const { path, originalLine, resolved, comments } of repo.threads(repo.pulls[0].number)) {
    const remarks = comments.map(({ author, body }) => `${author}: ${body}`).join("\n\n");
    panel(`${path}:${originalLine} (${resolved ? "resolved" : "open"})`, markdown(remarks));
  }
}
