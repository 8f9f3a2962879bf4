import { expect, test } from "vitest";
import { git, writeFiles } from "../../support/git.js";
import { runLocal } from "../../support/local-run.js";
import { commit, done, plan, project, shell, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const blockers = (run) =>
  run
    .eventsOf("commit_planned")
    .map(({ plan }) => plan.blockers.map((it) => `${it.kind} ${it.path}`));

test("a planned file is committed wherever it lies, and the report names the others", async () => {
  const planned = ["lib/new.txt", "made/new.txt", "scripts/build/a.txt", "out/b.txt"];
  const run = await runLocal({
    files: project({ ".gitignore": "lib/\n*.dat\n" }, "setup: [mkdir made; touch made/old]"),
    script: [
      together(
        plan(["lib/new.txt", "made/new.txt", "scripts/", "out/", "test/"]),
        write("made/new.txt", "x\n"),
        write("lib/unplanned.txt", "x\n"),
        shell(`mkdir -p scripts/build out tmp; touch ${planned.join(" ")} test/a.dat tmp/c.txt`),
        commit(),
      ),
      done,
    ],
  });

  expect(run.changedPaths).toEqual(planned.toSorted());
  expect(run.outcome.notes).toEqual([
    "Not committed, since they look like build output or scratch files: tmp/c.txt.",
    "Not committed, since git ignores them or set-up made their folder: lib/unplanned.txt, test/a.dat.",
  ]);
});

test("the marker for a hidden secret blocks a commit, and the same word elsewhere does not", async () => {
  const secret = `ghp_${"a1B2c3D4e".repeat(4)}`;
  const run = await runLocal({
    files: project({ "settings.txt": `token = "${secret}"\nretries = 1\n` }),
    script: [
      together(
        plan(["settings.txt", "copy.txt", "log.txt"]),
        write("settings.txt", 'token = "[redacted]"\nretries = 2\n'),
        write("copy.txt", "TOKEN: '[redacted]'\n"),
        write("log.txt", 'mask = "[redacted]"\n'),
        commit(),
        call("revert_changes"),
      ),
      done,
    ],
  });

  expect(blockers(run)).toEqual([["redacted copy.txt", "redacted settings.txt"]]);
  expect(run.changedPaths).toEqual([]);
});

test("a submodule leaves a commit with its entry in .gitmodules, or not at all", async () => {
  const run = await runLocal({
    prepare(repository) {
      writeFiles(repository, { ".gitmodules": '[submodule "lib"]\n\tpath = lib\n\turl = ./x\n' });
      git(repository, "add", ".gitmodules");
      git(repository, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
      git(repository, "commit", "-qm", "Add a submodule");
    },
    script: [
      together(
        plan(["lib", ".gitmodules"]),
        shell("git rm -q lib"),
        call("plan_commit", { message: "Drop lib", paths: [".gitmodules"] }),
        commit(),
      ),
      done,
    ],
  });

  expect(blockers(run)).toEqual([["submodule .gitmodules"], []]);
  expect(run.changedPaths).toEqual([".gitmodules", "lib"]);
});
