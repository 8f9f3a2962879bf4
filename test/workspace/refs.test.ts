import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, createRepository, git } from "../support/git.js";
import { tempDir } from "../support/temp.js";
import { openProject, sh, workspacesIn } from "./fixture.js";

test("a checkout has origin's branches, and the tags up to its commit", async () => {
  let first = "";
  function prepare(origin) {
    first = git(origin, "rev-parse", "HEAD");
    git(origin, "tag", "-am", "First", "v1.0.0");
    git(origin, "branch", "develop");
    commitFiles(origin, { a: "2\n" });
    git(origin, "tag", "v2.0.0");
  }
  const { workspace, start } = await openProject({ a: "1\n" }, { prepare });

  const script = "git diff --check origin/main; git describe --tags; git rev-parse origin/develop";
  expect(await sh(await workspace.checkout(start), script)).toBe(`v2.0.0\n${first}`);
  expect(await sh(await workspace.checkout(first), "git tag; git describe")).toBe("v1.0.0\nv1.0.0");
});

test("a commit that is fetched by its id brings no tag, branch or object from its future", async () => {
  const url = join(tempDir(), "origin");
  const past = createRepository(url, { a: "1\n" });
  git(url, "tag", "-am", "First", "v1");
  const future = commitFiles(url, { a: "2\n" });
  git(url, "tag", "-am", "Second", "v2");
  git(url, "branch", "later");

  const workspace = await workspacesIn(tempDir()).open();
  await workspace.ensureCommit({ url }, past);
  const checkout = await workspace.checkout(past);

  const refs = await sh(
    checkout,
    "git for-each-ref --format='%(refname)'; git rev-parse origin/main",
  );
  expect(refs).toBe(`refs/remotes/origin/main\nrefs/tags/v1\n${past}`);

  const objects = await sh(checkout, "git cat-file --batch-all-objects --batch-check");
  expect(objects).toContain(past);
  expect(objects).not.toMatch(new RegExp(`${future}|${git(url, "rev-parse", "v2")}`));
});
