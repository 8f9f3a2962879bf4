import { join } from "node:path";
import { expect, test } from "vitest";
import { describeLocalRepository } from "../../src/workspace/local.js";
import { findRange } from "../../src/workspace/local-range.js";
import { commitFiles, createRepository, git, writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

function diverged() {
  const repo = join(tempDir(), "project");
  const base = createRepository(repo, { a: "1" });
  const target = commitFiles(repo, { b: "1" });
  git(repo, "checkout", "-qb", "work", base);
  return { repo, base, target, head: commitFiles(repo, { a: "2" }) };
}

async function rangeIn(repo, base, head = "HEAD") {
  return findRange(await describeLocalRepository(repo), { base, head });
}

test("the change starts at the merge base", async () => {
  const { repo, ...range } = diverged();
  expect(await rangeIn(repo, "main")).toEqual(range);
});

test.each([
  ["mian", "HEAD", /--base: there is no commit "mian".*git branch --all/],
  ["main", "--all", /--head: there is no commit "--all"/],
  ["^main", "HEAD", /there is no commit/],
  ["main..work", "HEAD", /two ends of a range apart/],
  ["work", "HEAD", /nothing to verify.*--base HEAD~1/],
])("--base %s --head %s names the fix", async (base, head, words) => {
  await expect(rangeIn(diverged().repo, base, head)).rejects.toThrow(words);
});

test("where the change is not committed yet, that is the fix", async () => {
  const { repo } = diverged();
  writeFiles(repo, { a: "3" });
  await expect(rangeIn(repo, "work")).rejects.toThrow(/commit them first/);
});

test("a shallow clone is told to fetch the rest, and a branch of the remote is suggested", async () => {
  const clone = tempDir();
  git(clone, "clone", "-q", "--depth=1", "--no-single-branch", `file://${diverged().repo}`, ".");

  await expect(rangeIn(clone, "origin/main")).rejects.toThrow(/shallow.*--unshallow/);
  await expect(rangeIn(clone, "HEAD~1")).rejects.toThrow(/shallow.*fetch-depth: 0/);
  await expect(rangeIn(clone, "main")).rejects.toThrow("Did you mean origin/main?");
});

test("a clone of one branch is told how to get the others", async () => {
  const clone = tempDir();
  git(clone, "clone", "-q", "--single-branch", `file://${diverged().repo}`, ".");

  await expect(rangeIn(clone, "main")).rejects.toThrow(/only one branch.*set-branches/);
});
