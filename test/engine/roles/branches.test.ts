import { expect, test } from "vitest";
import { isReady } from "../../../src/domain/outcome.js";
import { runLocal } from "../../support/local-run.js";
import {
  commit,
  done,
  FIXED,
  NEW_TEST,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const open = (name) => call("create_worktree_branch", { name });
const finish = (action, reason) => call("finish_worktree_branch", { action, reason });

test("one branch is discarded after a resume and one adopted, and nothing is delivered from inside", async () => {
  const crashed = await runLocal({
    files: project({ ".gitignore": "*.cache\n" }, "build: [touch built.cache]"),
    script: [
      together(planFix, write("test/add.test.js", NEW_TEST), open("multiply")),
      together(shell("echo '// Product' > src/add.js; touch wrong.js"), open("second"), commit()),
      done,
    ],
    crashBefore: ({ type }) => type === "gate_refused",
  });
  expect(crashed.results().slice(-3)).toMatchObject(Array(3).fill({ errorType: "attempt_open" }));

  const look = shell("cat src/add.js; ls *.cache *.js test");
  const run = await crashed.resume({
    script: [
      together(
        shell("touch litter.cache"),
        look,
        finish("discard", "Wrong sums."),
        look,
        finish("adopt"),
      ),
      together(open("plus"), write("src/add.js", FIXED), finish("adopt"), commit()),
      done,
    ],
  });

  expect(run.requests[3].last).toContain('You cannot finish. "multiply" is still open.');

  const [inside, outside] = run
    .results("run_command")
    .slice(-2)
    .map(({ text }) => text);
  expect(inside).toMatch(/Product.*built.cache.*litter.cache.*wrong.js.*add.test.js/s);
  expect(outside).toMatch(/a - b.*built.cache.*add.test.js/s);
  expect(outside).not.toMatch(/litter|wrong/);
  expect(run.results("finish_worktree_branch")[1].errorType).toBe("no_attempt");

  expect(run.eventsOf("noted").map(({ summary }) => summary)).toEqual([
    'Discarded "multiply" (src/add.js, wrong.js). Wrong sums.',
    'Adopted "plus" (src/add.js).',
  ]);
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(isReady(run.outcome)).toBe(true);
});

test("a model that will not leave its branch is stopped", async () => {
  const run = await runLocal({ script: [open("forever"), done, done, done, done] });

  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "gate" });
});
