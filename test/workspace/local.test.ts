import { mkdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { UserError } from "../../src/domain/errors.js";
import { describeLocalRepository } from "../../src/workspace/local.js";
import { remoteError } from "../../src/workspace/remote.js";
import { commitFiles, createRepository, git, writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";
import { sh, snapshotOf, workspacesIn } from "./fixture.js";

test("a repository is described from any of its folders, and its index is left alone", async () => {
  const root = join(tempDir(), "project");
  createRepository(root, { "src/a": "1" }, "trunk");
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(root, "..", "gitconfig"));
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  onTestFinished(() => vi.unstubAllEnvs());

  utimesSync(join(root, "src/a"), 1, 1);
  const index = readFileSync(join(root, ".git/index"));
  expect(await describeLocalRepository(join(root, "src"))).toEqual({
    root,
    branch: "trunk",
    dirty: false,
    identity: undefined,
  });
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);

  git(root, "checkout", "-q", "--detach");
  writeFiles(root, { new: "", "../gitconfig": "[user]\nname = Test\nemail = t@example.invalid\n" });
  expect(await describeLocalRepository(root)).toEqual({
    root,
    branch: undefined,
    dirty: true,
    identity: { name: "Test", email: "t@example.invalid" },
  });
});

test("a missing folder, a plain one and an empty repository are each explained", async () => {
  const dir = tempDir();
  mkdirSync(join(dir, "plain"));
  git(dir, "init", "-q", "empty");
  const reasons = { absent: "no folder", plain: "not a git repository", empty: "no commits" };

  for (const [name, reason] of Object.entries(reasons)) {
    const error = await describeLocalRepository(join(dir, name)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(reason);
  }
});

// Whether git refuses these depends on its version, so its words are given.
test.each([
  ["fatal: detected dubious ownership in repository at '/code/.git'", "Run Forge as that user"],
  ["remote: warning: lazy fetching disabled; some objects may not be available", "--refetch"],
])("a fetch that fails with %j says what to do", (output, advice) => {
  expect(remoteError({ url: "/code" }, "fetch HEAD", output).message).toContain(advice);
});

test.each([
  [
    "a shallow clone",
    (dir) => git(dir, "clone", "-q", "--depth=1", `file://${dir}/full`, "source"),
  ],
  ["a linked worktree", (dir) => git(join(dir, "full"), "worktree", "add", "-q", "../source")],
])("%s serves as a remote, and only gains a branch", async (_name, makeSource) => {
  const dir = tempDir();
  createRepository(join(dir, "full"), { a: "1\n" });
  commitFiles(join(dir, "full"), { a: "2\n" }, "Second");
  makeSource(dir);
  const { root } = await describeLocalRepository(join(dir, "source"));
  writeFiles(root, { a: "uncommitted\n" });

  const workspace = await workspacesIn(join(dir, "data")).open();
  writeFiles(dir, { "data/mirrors/42.git/shallow.lock": "" });
  const start = await workspace.fetch({ url: root }, "HEAD");
  const log = git(root, "log", "--format=%s");
  expect((await workspace.history.subjects(start, 9)).join("\n")).toBe(log);

  const checkout = await workspace.checkout(start);
  expect(await sh(checkout, "git log --format=%s; echo 3 >> a")).toBe(log);
  const commit = await workspace.history.commit(
    (await snapshotOf(checkout)).tree,
    [start],
    "Third",
  );

  expect(await workspace.history.push({ url: root }, commit, "forge/x")).toEqual({ ok: true });
  expect(git(root, "show", "forge/x:a")).toBe("2\n3");
  expect(git(root, "status", "--porcelain")).toBe(" M a");
});
