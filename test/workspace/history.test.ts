import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, git, writeFiles } from "../support/git.js";
import { ODD_PATHS, openCheckout, openProject, sh, snapshotOf, statuses } from "./fixture.js";

/** Commits `files` at the origin, on top of `parent` if given, and fetches the commit. */
function advance({ origin, workspace, remote }, files, parent) {
  if (parent) git(origin, "checkout", "-q", "--detach", parent);
  commitFiles(origin, files, "Change files");
  return workspace.fetch(remote, "HEAD");
}

test("files are listed and read, through symlinks that stay inside the tree", async () => {
  const project = await openProject({ "docs/a.md": "text", "new\nline": "odd" });
  symlinkSync("docs/a.md", join(project.origin, "inside"));
  symlinkSync("../elsewhere", join(project.origin, "outside"));
  const commit = await advance(project, { huge: Buffer.alloc(10 * 2 ** 20 + 1) });
  const read = async (path) => (await project.history.readFile(commit, path))?.toString();

  expect(await project.history.listFiles(commit)).toContainEqual({
    path: "inside",
    type: "symlink",
    oid: git(project.origin, "rev-parse", "HEAD:inside"),
  });
  expect(await Promise.all(["inside", "./docs/a.md", "new\nline"].map(read))).toEqual([
    "text",
    "text",
    "odd",
  ]);
  for (const path of ["outside", "docs", "absent", "huge", "../x", "/inside", ""]) {
    expect(await read(path), path).toBeUndefined();
  }
});

test("inspection gives each change's type, size and added lines, whatever attributes say", async () => {
  const project = await openProject({
    ".gitattributes": "*.env -diff\n",
    "a.env": "1\n2\n3\n",
    gone: "1\n",
    link: "1\n",
    mode: "1\n",
  });
  chmodSync(join(project.origin, "mode"), 0o755);
  rmSync(join(project.origin, "link"));
  symlinkSync("mode", join(project.origin, "link"));
  const commit = await advance(project, {
    "a.env": "++ b/x\n1\n3\ndiff --git a b\r\n",
    "data.bin": "\0\nsecret",
    gone: null,
  });

  expect(await project.history.inspect(project.start, commit)).toMatchObject([
    {
      ...{ path: "a.env", status: "modified", binary: false, linesAdded: 2, linesRemoved: 1 },
      added: [
        { line: 1, text: "++ b/x" },
        { line: 4, text: "diff --git a b" },
      ],
    },
    { path: "data.bin", binary: true, bytes: 8, added: [{}, { line: 2, text: "secret" }] },
    { path: "gone", status: "deleted", type: "file", bytes: 0, added: [] },
    { path: "link", status: "modified", type: "symlink", added: [{ line: 1, text: "mode" }] },
    { path: "mode", type: "executable", added: [], lfs: false },
  ]);
});

test("a huge file's added lines are cut without hiding those of the next", async () => {
  const project = await openProject({});
  const commit = await advance(project, { a: "x".repeat(6 * 2 ** 20), b: "secret\n" });
  const [huge, ordinary] = await project.history.inspect(project.start, commit);

  expect(huge.added[0].text.length).toBe(5 * 2 ** 20);
  expect(ordinary.added).toEqual([{ line: 1, text: "secret" }]);
});

test("a path counts as LFS when attributes at any depth say so, before or after", async () => {
  const project = await openProject({ "old/deep/.gitattributes": "*.psd filter=lfs\n" });
  const commit = await advance(project, {
    "old/deep/.gitattributes": null,
    "new/.gitattributes": "*.zip filter=lfs\n",
    ...{ "old/deep/a.psd": "x", "new/b c.zip": "x", "plain.psd": "x" },
  });
  const changes = await project.history.inspect(project.start, commit);

  expect(changes.filter((change) => change.lfs).map((change) => change.path)).toEqual([
    "new/b c.zip",
    "old/deep/a.psd",
  ]);
});

test("a binary diff applies, also with text that is not UTF-8", async () => {
  const project = await openProject({ a: "1\n" });
  const { origin, history, start, dir } = project;
  const commit = await advance(project, { a: "2\n", b: "\0\x01", c: Buffer.from([0xe9, 10]) });
  expect(await history.diff(start, commit)).toContain("-1\n+2\n");

  writeFileSync(join(dir, "patch"), await history.diff(start, commit, { binary: true }));
  git(origin, "checkout", "-q", start);
  git(origin, "apply", "--index", join(dir, "patch"));
  expect(git(origin, "write-tree")).toBe(await history.treeOf(commit));
});

test("picking takes exactly the named paths, across file and directory swaps", async () => {
  const project = await openProject({ f: "1", "d/x": "1", x: "1" });
  const { origin, history, start } = project;
  git(origin, "rm", "-rq", "f", "d");
  const odd = Object.fromEntries(ODD_PATHS.map((path) => [path, "1"]));
  const source = await advance(project, { ...odd, "f/a": "1", "f/b": "1", d: "2", x: "2" });
  const picked = async (paths) =>
    statuses(history, start, await history.pick(start, source, paths));

  expect(await picked(["f"])).toEqual({ f: "deleted" });
  expect(await picked(["f/a", "d"])).toEqual({
    ...{ f: "deleted", "f/a": "added" },
    ...{ d: "added", "d/x": "deleted" },
  });
  expect(Object.keys(await picked(ODD_PATHS)).sort()).toEqual([...ODD_PATHS].sort());
  expect(await picked([])).toEqual({});
});

test("merging and replaying combine changes, and report conflicts with markers", async () => {
  const project = await openProject({ a: "1\n2\n3\n4\n5\n" });
  const { history, start } = project;
  const top = await advance(project, { a: "top\n2\n3\n4\n5\n" }, start);
  const bottom = await advance(project, { a: "1\n2\n3\n4\nbottom\n" }, start);
  const rival = await advance(project, { a: "rival\n2\n3\n4\n5\n" }, start);

  const merged = await history.merge(top, bottom);
  expect(merged.conflicts).toEqual([]);
  expect(String(await history.readFile(merged.tree, "a"))).toBe("top\n2\n3\n4\nbottom\n");
  expect(await history.replay(start, await history.treeOf(bottom), top)).toEqual(merged);

  const clash = await history.merge(top, rival);
  expect(clash.conflicts).toEqual(["a"]);
  expect(String(await history.readFile(clash.tree, "a"))).toContain("top\n=======\nrival\n");

  const mergeCommit = await history.commit(merged.tree, [top, bottom], "Merge");
  const tip = await history.commit(merged.tree, [mergeCommit], "-m $(subject)\n\nBody");
  expect(await history.subjects(tip, 2)).toEqual(["-m $(subject)", "Change files"]);
  expect(await history.mergeBase(top, bottom)).toBe(start);
  expect(await history.mergeBase(top, await history.commit(top, [], "Apart"))).toBeUndefined();
});

test.each([0, 100])("a pack with a .git entry and %i more objects is refused", async (more) => {
  const { origin, history } = await openProject({ a: "1" });
  const feed = (input, ...args) => execFileSync("git", args, { cwd: origin, input });
  const tree = feed(`100644 blob ${git(origin, "rev-parse", "HEAD:a")}\t.git\n`, "mktree");

  const names = Array.from({ length: more }, (_, at) => `file${at}`);
  writeFiles(origin, Object.fromEntries(names.map((name) => [name, name])));
  const blobs = feed("", "hash-object", "-w", ...names);

  const pack = feed(`${tree}${blobs}`, "pack-objects", "-q", "--stdout");
  await expect(history.importPack(pack)).rejects.toThrow("hasDotgit");
});

test("many files are read at once, just as each is read alone", async () => {
  const { checkout, history } = await openCheckout({ a: "1\n", "d/b": "2\n", empty: "" });
  await sh(checkout, "ln -s a link; ln -s d folder; ln -s /etc/hosts out");
  const { tree } = await snapshotOf(checkout);

  const paths = ["a", "./d/b", "d", "empty", "link", "folder/b", "out", "missing", "../a"];
  const files = await history.readFiles(tree, paths);

  expect([...files.keys()]).toEqual(["a", "./d/b", "empty", "link", "folder/b"]);
  for (const path of paths) expect(files.get(path)).toEqual(await history.readFile(tree, path));
});
