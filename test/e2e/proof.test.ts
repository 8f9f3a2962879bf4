import { expect, test } from "vitest";
import { commit, done, FIXED, plan, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";
import { until, useWorld } from "../support/world.js";

const world = useWorld();

test("the report is a check run too, and a push outdates it until Forge measures again", async () => {
  const { repo, pull } = await world.withPull();
  const measured = repo.head(pull.head);

  expect(repo.checkRuns).toMatchObject([{ name: "Forge", conclusion: "success" }]);
  expect(JSON.stringify(repo.checkRuns[0].output)).toContain("**proven** by `add.test.js`");

  await repo.push({ branch: pull.head, files: { "NOTES.md": "Mine\n" }, message: "Add notes" });
  await until("the mark", () => pull.body.includes("out of date"));
  expect(pull.body).toContain(`It describes ${measured.slice(0, 7)}, and the branch is now at`);

  const answer = call("respond_to_feedback", { id: "F1", outcome: "addressed", reply: "Done." });
  const edit = write("src/add.js", `// Sums.\n${FIXED}`);
  world.script(together(plan(["src/add.js"]), edit, commit("Explain add()"), answer), done);
  world.github.fail({ method: "POST", path: /check-runs$/, status: 403 });
  await repo.comment(pull.number, "/forge revise Add a comment");
  expect((await world.run(repo, 2)).result, "with the check run refused").toBe("published");
  await world.dispatched(repo, pull.number);

  expect(pull.body).not.toContain("out of date");
  expect(pull.body).toContain("**proven** by `add.test.js`");
  expect(pull.body).toContain(`fresh checkout of ${repo.head(pull.head).slice(0, 7)}`);
  expect(repo.checkRuns).toHaveLength(1);
});
