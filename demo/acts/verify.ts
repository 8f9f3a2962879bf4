import assert from "node:assert/strict";
import { until } from "../../test/support/forge-process.js";
import { PROJECT } from "../project.js";
import type { Stage } from "../stage.js";
import { markdown, panel, say } from "../terminal.js";

const TITLE = "Refuse a tip of more than the bill";

// The mistake of the earlier review, this time a person's.
const GUARD = `  if (percent > 100) throw new Error("A tip cannot exceed the bill");\n`;

const TESTS = `
test("a tip cannot exceed the bill", () => {
  assert.throws(() => withTip(1000, 150), /exceed/);
});

test("no tip leaves the total", () => {
  assert.equal(withTip(1000, 0), 1000);
});
`;

export async function verifyAContribution({ repo, forge, script, confined }: Stage): Promise<void> {
  const files = {
    "src/tip.js": PROJECT["src/tip.js"].replace("  if (percent", `${GUARD}  if (percent`),
    "test/tip.test.js": PROJECT["test/tip.test.js"] + TESTS,
  };

  // Forge runs a fork's code only in the sandbox.
  const from = confined ? { fork: true, by: "contributor" } : {};
  const pull = await repo.openPull({ ...from, head: "limit-tips", title: TITLE, files });
  say(`Someone opens #${pull.number}, "${TITLE}", from a ${confined ? "fork" : "branch"}.`);
  say("The maintainer comments `/forge verify`. No model is asked, and nothing is pushed.");
  await repo.comment(pull.number, "/forge verify");

  await until("the verification", async () => {
    const [newest] = await forge.api("/api/runs");
    return newest.kind === "verify" && newest.state === "finished";
  });

  const report = repo.comments(pull.number).at(-1).body;
  assert.match(report, /cannot exceed the bill.*proven/, "The new test was not proven.");
  panel(`Forge's comment on #${pull.number}`, markdown(report));

  // A real model may have learnt no pattern from the review.
  const [note] = repo.checkRuns.at(-1).annotations;
  assert.ok(note || !script, "The lesson was not marked on the line that breaks it.");
  if (note) panel(`On ${note.path}, line ${note.start_line}`, markdown(note.message));
}
