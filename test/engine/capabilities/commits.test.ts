import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { git, writeFiles } from "../../support/git.js";
import { runLocal } from "../../support/local-run.js";
import {
  commit,
  done,
  editFix,
  FIXED,
  fix,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const planCommit = (paths) => call("plan_commit", { message: "Make add() add", paths });
const commitChanges = (accept_risks) => call("commit_changes", { accept_risks });
const kinds = (results) => results.map(({ errorType, status }) => errorType ?? status);
const insist = [done, done, done, done];

test("a plan is checked against policy, and a revision keeps a person's criteria", async () => {
  const plans = together(
    plan([".github/workflows/ci.yml", "../x"]),
    write("src/add.js", FIXED),
    plan(undefined, [{ id: "C1", check: "true" }, { text: "It is fast" }]),
    plan(["src/add.js"], [{ id: "C2", text: "Anything goes" }]),
  );
  const task = "Mend add\n\n## Acceptance criteria\n- It adds\n- It is documented";
  const run = await runLocal({ task, script: [plans, done] });

  expect(kinds(run.results())).toEqual(["invalid_plan", "plan_required", "success", "success"]);
  expect(run.results()[0].text).toMatch(/is protected.*outside the repository/s);
  expect(run.outcome.plan.edits).toMatchObject([{ path: "src/add.js" }]);
  expect(run.outcome.criteria).toMatchObject([
    { text: "It adds", check: "true" },
    { text: "It is documented", origin: "person" },
    { text: "It is fast", origin: "agent" },
  ]);
});

test("a commit needs a fresh plan and a reason for its risks, and holds just those files", async () => {
  const steps = together(
    planFix,
    editFix,
    commitChanges(),
    planCommit(),
    shell("echo words > NOTES.md; echo x > debug.log; mkdir dist; echo x > dist/out.js"),
    commitChanges(),
    planCommit(["src", "test"]),
    commitChanges(),
    commitChanges(),
    planCommit(),
    commitChanges(" "),
    commitChanges("The notes explain the fix."),
  );
  const run = await runLocal({ script: [steps, done] });

  const commits = run.results("commit_changes");
  expect(kinds(commits)).toEqual([
    ...["no_commit_plan", "stale_plan", "success"],
    ...["no_commit_plan", "risks_not_accepted", "success"],
  ]);
  expect(commits[2].text).toContain("Still uncommitted: NOTES.md");

  const plans = run.eventsOf("commit_planned").map((event) => event.plan);
  expect(plans.map(({ verdict }) => verdict)).toEqual(["ready", "ready", "review"]);
  expect(plans[2].leaveOut.map(({ path }) => path)).toEqual(["debug.log", "dist/out.js"]);
  expect(run.outcome.work.commits).toMatchObject([
    { paths: ["src/add.js", "test/add.test.js"] },
    { paths: ["NOTES.md"], acceptedBecause: "The notes explain the fix." },
  ]);
  expect(run.outcome.ending.kind).toBe("changed");
});

test("what a command did is blocked too, and stays out of a stopped run's work", async () => {
  const mischief = shell(`
    mkdir .github/workflows; echo 'on: push' > .github/workflows/ci.yml
    echo "ghp_$(printf 'aB3dE6gH9jK2%.0s' 1 2 3)" > token.txt
    printf '<<<<<<< ours\\n' > merge.txt
    ln -s ../elsewhere link
    head -c 100 /dev/urandom > art.psd; rm .gitattributes`);
  const run = await runLocal({
    files: project({ ".gitattributes": "*.psd filter=lfs diff=lfs merge=lfs -text\n" }),
    script: [together(planFix, editFix, mischief, commit()), ...insist],
  });

  const { blockers } = run.eventsOf("commit_planned")[0].plan;
  expect(Object.fromEntries(blockers.map(({ path, kind }) => [path, kind]))).toEqual({
    ".github/workflows/ci.yml": "protected_path",
    "art.psd": "lfs",
    link: "symlink_outside",
    "merge.txt": "conflict_marker",
    "token.txt": "secret",
  });
  expect(kinds(run.results("commit_changes"))).toEqual(["blocked_plan"]);

  expect(run.changedPaths).toEqual([".gitattributes", "src/add.js", "test/add.test.js"]);
  expect(run.outcome.notes.join("\n")).toContain("art.psd belongs in Git LFS");
  expect(JSON.stringify(run.events)).not.toContain("ghp_aB3");
});

test("the agent's own commits, hooks and wrecked .git change nothing that is published", async () => {
  const tamper = shell(`set -e
    git add -A; git commit -qm "My own commit"
    hooks=$(git rev-parse --git-common-dir)/hooks; mkdir -p "$hooks"
    printf '#!/bin/sh\\ntouch hooked' > "$hooks/pre-commit"; chmod +x "$hooks/pre-commit"
    git config core.fsmonitor 'touch hooked'`);
  const run = await runLocal({
    script: [together(planFix, editFix, tamper), done, together(shell("rm .git"), commit()), done],
  });

  expect(run.results("run_command").map(({ metadata }) => metadata.exitCode)).toEqual([0, 0]);
  expect(run.eventsOf("gate_refused")).toMatchObject([{ reason: "uncommitted" }]);
  expect(await run.history.subjects(run.outcome.work.head, 5)).toEqual([
    "Make add() add",
    "Initial commit",
  ]);
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(run.outcome.work.evidence.verdict).toBe("verified");
});

test("a 2 MB random file is committed whole", async () => {
  const make = shell("head -c 2097152 /dev/urandom > data.bin; git hash-object data.bin");
  const run = await runLocal({ script: [together(plan(["data.bin"]), make, commit()), done] });

  const files = await run.history.listFiles(run.outcome.work.head);
  const { oid } = files.find(({ path }) => path === "data.bin");
  expect(run.results("run_command")[0].text).toBe(`Exit code 0\n${oid}`);
  expect(await run.committed("data.bin")).toHaveLength(2 ** 21);
});

const tooLarge = shell("dd if=/dev/zero of=huge.bin bs=1 count=1 seek=60000000");

test("a file that is too large is refused by name, never taken for no change", async () => {
  const run = await runLocal({ script: [together(tooLarge, call("git_diff")), ...insist] });

  for (const { text } of run.results()) expect(text).toContain('"huge.bin" (58 MB)');
  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "gate" });
  expect(run.outcome.notes.join("\n")).toContain("huge.bin");
});

test("edits made beside a file that is too large are saved once it is reverted", async () => {
  const revert = call("revert_changes", { paths: ["huge.bin"] });
  const run = await runLocal({
    script: [together(planFix, tooLarge, editFix, revert, commit()), done],
  });

  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(run.outcome).toMatchObject({ ending: { kind: "changed" }, notes: [] });
});

test("a submodule whose server answers 401 is not fetched, and the report says so", async () => {
  let asked = 0;
  const server = createServer((_, response) => {
    asked += 1;
    response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());

  const prepare = (repository) => {
    const url = `http://127.0.0.1:${server.address().port}/lib.git`;
    writeFiles(repository, { ".gitmodules": `[submodule "lib"]\npath = lib\nurl = ${url}\n` });
    git(repository, "add", ".gitmodules");
    git(repository, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
    git(repository, "commit", "-qm", "Add a submodule");
  };
  const run = await runLocal({ prepare, script: fix });

  expect(asked).toBe(0);
  expect(run.outcome.notes).toEqual([
    expect.stringMatching(/submodule lib is empty: it is not checked out/),
  ]);
  expect(run.requests[0].last).toContain(run.outcome.notes[0]);
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
});

test("commit messages follow a history of conventional commits", async () => {
  const prepare = (repository) => {
    for (const index of [1, 2, 3, 4, 5, 6]) {
      git(repository, "commit", "--allow-empty", "-qm", `fix: mend part ${index}`);
    }
  };
  const run = await runLocal({
    files: project({}, "budget: { steps: 1 }"),
    prepare,
    script: [
      together(planFix, editFix, commit(), commit("fix: make add() add"), write("A.md", "A\n")),
    ],
  });

  expect(kinds(run.results("commit_changes"))).toEqual(["blocked_plan", "success"]);
  expect(await run.history.subjects(run.outcome.work.head, 2)).toEqual([
    expect.stringMatching(/^chore: unfinished work/),
    "fix: make add() add",
  ]);
});
