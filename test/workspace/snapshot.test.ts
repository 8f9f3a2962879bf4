import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, git, writeFiles } from "../support/git.js";
import { sandboxKind, sandboxTest } from "../support/machine.js";
import { changesSoFar, ODD_PATHS, openCheckout, sh, snapshotOf, workspacesIn } from "./fixture.js";

function addAwkwardFiles(origin) {
  commitFiles(origin, {
    "text.txt": "a\r\nb\r\n",
    "auto.md": "a\r\nb\n",
    "crlf.bat": "a\r\nb\r\n",
    "lf.bat": "a\nb\n",
    "bom.txt": "\ufeffa\r\nb\r\n",
    "id.c": "$Id$\n",
    "dist/tracked.js": "built\n",
    "big.psd": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
  });
  writeFiles(origin, {
    ".gitignore": "dist\n",
    ".gitmodules": '[submodule "lib"]\n\tpath = lib\n\turl = http://127.0.0.1:1/lib.git\n',
    ".gitattributes": "* text=auto\n*.txt text\n*.bat eol=crlf\n*.c ident\n*.psd filter=lfs\n",
  });
  git(origin, "add", ".gitignore", ".gitmodules", ".gitattributes");
  git(origin, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
  git(origin, "commit", "-qm", "Add attributes and a submodule");
}

test.each([...new Set([sandboxKind, "none"])])(
  "a fresh checkout snapshots to its commit's tree whatever the attributes say (sandbox: %s)",
  async (kind) => {
    const { checkout, history, start } = await openCheckout({}, { prepare: addAwkwardFiles, kind });
    const unchanged = { ok: true, tree: await history.treeOf(start) };
    expect(await checkout.snapshot()).toEqual(unchanged);

    await sh(checkout, "touch -t 200101010000 *.* dist/*; rmdir lib");
    expect(await checkout.snapshot()).toEqual(unchanged);

    await checkout.files.write("bom.txt", Buffer.from("\ufeffa\r\nc\r\n"));
    await checkout.files.write("auto.md", Buffer.from("c\r\nb\n"));
    expect(await history.changes(start, (await snapshotOf(checkout)).tree)).toMatchObject([
      { path: "auto.md", linesAdded: 1, linesRemoved: 1 },
      { path: "bom.txt", linesAdded: 2, linesRemoved: 2 },
    ]);
  },
);

test("files are checked out and stored as git itself would, by their attributes", async () => {
  const attributes = [
    "* text=auto",
    "*.bat text eol=crlf",
    "*.bin -text",
    "*.c ident",
    "*.ps1 text working-tree-encoding=UTF-16LE-BOM eol=crlf",
  ];
  const files = { ".gitattributes": `${attributes.join("\n")}\n`, "old.bat": "a\r\n" };
  const { checkout, history, start } = await openCheckout(files);
  expect(String(await history.readFile(start, "old.bat"))).toBe("a\n");
  expect(String((await checkout.files.read("old.bat")).bytes)).toBe("a\r\n");
  expect(await sh(checkout, "git status --porcelain")).toBe("");

  await checkout.files.write("x.ps1", Buffer.from("\ufeffé\r\n", "utf16le"));
  await sh(checkout, `printf 'b\\r\\n' | tee -a old.bat x.bat x.bin x.md; echo '$Id: 1 $' > x.c`);
  const { tree } = await snapshotOf(checkout);

  expect(tree).toBe(await sh(checkout, "git add -A 2> /dev/null; git write-tree"));
  expect(String(await history.readFile(tree, "old.bat"))).toBe("a\nb\n");
  expect(String(await history.readFile(tree, "x.ps1"))).toBe("é\n");
});

test("git rm of a submodule removes it, and files may take its place", async () => {
  const project = await openCheckout({}, { prepare: addAwkwardFiles });

  await sh(project.checkout, "git rm -q lib; echo x > .gitignore");
  expect(await changesSoFar(project)).toMatchObject({ ".gitmodules": "modified", lib: "deleted" });

  await sh(project.checkout, "mkdir lib; touch lib/own.c");
  expect(await changesSoFar(project)).toMatchObject({ lib: "deleted", "lib/own.c": "added" });

  await project.checkout.restore(project.start);
  expect(await changesSoFar(project)).toEqual({});
});

test("stored packs rebuild the same files on an empty disk, and work goes on from there", async () => {
  const { checkout, history, start, remote, dir } = await openCheckout({ a: "1\n", gone: "x\n" });
  const random = randomBytes(2 * 2 ** 20);
  const packs = [];

  await checkout.files.write("random.bin", random);
  await sh(checkout, "rm gone; chmod +x a; ln -s a link");
  const first = await snapshotOf(checkout);
  const commit = await history.commit(first.tree, [start], "First");
  packs.push(first.pack, await history.exportPack(commit, [start, first.tree]));

  await sh(checkout, "echo 2 > a; rm random.bin");
  packs.push((await snapshotOf(checkout)).pack);
  await sh(checkout, "echo 1 > a");
  await checkout.files.write("random.bin", random);
  const back = await snapshotOf(checkout);
  expect(back.tree).toBe(first.tree);

  await sh(checkout, "echo 3 > b");
  const last = await snapshotOf(checkout);
  packs.push(back.pack, last.pack);
  expect(packs[1].length + last.pack.length).toBeLessThan(2000);

  async function resume(name) {
    const workspace = await workspacesIn(join(dir, name)).open();
    expect(await workspace.ensureCommit(remote, start)).toBe(true);
    for (const pack of packs) await workspace.history.importPack(pack);
    return workspace;
  }

  const resumed = await (await resume("second")).checkout(commit);
  await resumed.restore(last.tree);
  expect(await resumed.snapshot()).toEqual({ ok: true, tree: last.tree });
  expect((await resumed.files.read("random.bin")).bytes.equals(random)).toBe(true);
  expect(await sh(resumed, "test -x a; test ! -e gone; readlink link; cat a b")).toBe("a\n1\n3");

  await sh(resumed, "echo 4 > c");
  const next = await snapshotOf(resumed);
  packs.push(next.pack);
  expect(String(await (await resume("third")).history.readFile(next.tree, "c"))).toBe("4\n");
});

test("a snapshot of some paths takes them literally and looks at no others", async () => {
  const project = await openCheckout({ other: "1\n", x: "1\n" });
  await sh(project.checkout, "echo 2 > other; echo 2 > x");
  for (const path of ODD_PATHS) await project.checkout.files.write(path, Buffer.from(path));

  expect(await changesSoFar(project, [])).toEqual({});
  expect(await changesSoFar(project, ODD_PATHS)).toEqual(
    Object.fromEntries(ODD_PATHS.map((path) => [path, "added"])),
  );
  expect(await changesSoFar(project)).toMatchObject({ other: "modified", x: "modified" });
});

test("files, directories and symlinks can take each other's places", async () => {
  const project = await openCheckout({ f: "1", "d/x": "1", "s/x": "1" });
  await sh(project.checkout, "rm -r f d; mkdir f; touch f/x d; mv s t; ln -s t s");

  expect(await changesSoFar(project)).toEqual({
    ...{ f: "deleted", "d/x": "deleted", "s/x": "deleted" },
    ...{ "f/x": "added", d: "added", s: "added", "t/x": "added" },
  });
});

test("ignore rules cover new files from when they are written, and tracked files never", async () => {
  const project = await openCheckout({}, { prepare: addAwkwardFiles });

  await sh(project.checkout, "rm -r dist; mkdir out; touch out/a");
  expect(await changesSoFar(project)).toEqual({ "dist/tracked.js": "deleted", "out/a": "added" });

  await sh(project.checkout, "mkdir dist; touch dist/tracked.js dist/new; echo out >> .gitignore");
  expect(await changesSoFar(project)).toEqual({
    "dist/tracked.js": "modified",
    ".gitignore": "modified",
  });
});

test("a tracked file under an ignore rule stays tracked when it moves, and no other joins it", async () => {
  const files = { "fx/a b.log": "a\n", "fx/empty.log": "", "fx/plain": "b\n" };
  const prepare = (origin) => commitFiles(origin, { ".gitignore": "*.log\n" });
  const project = await openCheckout(files, { prepare });

  await sh(project.checkout, "mv fx new; echo c > new/c.log; touch new/d.log; mv new/plain e.log");
  expect(await changesSoFar(project)).toEqual({
    ...{ "fx/a b.log": "deleted", "fx/empty.log": "deleted", "fx/plain": "deleted" },
    ...{ "new/a b.log": "added", "new/empty.log": "added" },
  });

  await sh(project.checkout, "rm -r new e.log");
  expect(Object.values(await changesSoFar(project))).toEqual(["deleted", "deleted", "deleted"]);
});

test("an edit to the ignore rules drops what they newly cover, and keeps what a merge brought", async () => {
  const project = await openCheckout({ ".gitignore": "dist\n" });
  const { checkout, workspace, origin, remote } = project;
  writeFiles(origin, { "dist/theirs.js": "built\n" });
  git(origin, "add", "--force", "dist");
  git(origin, "commit", "-qm", "Add a build");
  await checkout.restore(await workspace.fetch(remote, "refs/heads/main"));

  await sh(checkout, "mkdir gen; touch gen/x");
  expect(await changesSoFar(project)).toEqual({ "dist/theirs.js": "added", "gen/x": "added" });

  await checkout.files.write(".gitignore", Buffer.from("dist\ngen\n"));
  expect(await changesSoFar(project, [".gitignore"])).toEqual({
    "dist/theirs.js": "added",
    ".gitignore": "modified",
  });
});

test("nothing that a command does to its own repository changes a snapshot or runs", async () => {
  const project = await openCheckout({ a: "1\n", "sub/b": "1\n" });
  const { checkout, history, start, dir } = project;
  const marker = join(dir, "ran");
  const expected = { ".gitattributes": "added", a: "modified", c: "added" };

  await sh(
    checkout,
    `echo 2 > a; git commit -qam mine; echo 1 > c; git init -q sub
     common=$(git rev-parse --git-common-dir); echo c >> "$common/info/exclude"
     mkdir "$common/hooks"; hook=$common/hooks/reference-transaction
     echo 'touch ${marker} "$HOME/ran"' > "$hook"; chmod +x "$hook"
     echo '* filter=mine' | tee .gitattributes > "$common/info/attributes"
     for scope in --local --global; do
       git config $scope filter.mine.clean 'touch ${marker}; echo filtered'
       git config $scope core.fsmonitor 'touch ${marker}'
     done`,
  );
  expect(await changesSoFar(project)).toEqual(expected);
  expect(String(await history.readFile((await snapshotOf(checkout)).tree, "a"))).toBe("2\n");
  await checkout.moveHead(start);

  await sh(checkout, 'rm -rf "$(git rev-parse --git-common-dir)"/* .git; test ! -e ~/ran');
  await checkout.moveHead(start);
  expect(await changesSoFar(project)).toEqual(expected);
  expect(existsSync(marker)).toBe(false);
});

const sparseFile = (path, megabytes) =>
  `dd if=/dev/null of=${path} bs=1048576 seek=${megabytes} 2> /dev/null`;

async function expectRefusalsUntilRestored(faults) {
  const { checkout, history, start } = await openCheckout({}, { prepare: addAwkwardFiles });
  const unchanged = { ok: true, tree: await history.treeOf(start) };

  for (const [command, named] of faults) {
    await sh(checkout, `echo changed > auto.md; ${command}`);
    expect(await checkout.snapshot(), command).toEqual({
      ok: false,
      message: expect.stringContaining(named),
    });

    await checkout.restore(start);
    expect(await checkout.snapshot(), command).toEqual(unchanged);
  }
}

test("what cannot be recorded is refused by name, and a restore is the way out", async () => {
  await expectRefusalsUntilRestored([
    ["git init -q empty", '"empty/"'],
    ["rm id.c; git init -q id.c; git -C id.c commit -q --allow-empty -m x", '"id.c/"'],
    ["mkdir new; mkfifo new/.gitignore", '"new/.gitignore"'],
    ["rm .gitattributes; mkfifo .gitattributes", '".gitattributes"'],
    ["mkdir -p new/.git; mkfifo new/.git/HEAD", '"new/.git/HEAD"'],
    ["rm id.c; mkfifo id.c", '"id.c"'],
    ["touch lib/inside", '"lib"'],
    ["mkdir git~1; touch git~1/x", "git~1/x"],
    ["git config -f .gitmodules -- submodule.lib.url -bad", "gitmodules"],
    [sparseFile("huge", 51), '50 MB. Delete, revert or ignore these: "huge" (51 MB).'],
    [`for n in 1 2 3 4 5; do ${sparseFile("part$n", "4$n")}; done`, '"part5" (45 MB), "part4"'],
  ]);
});

sandboxTest("files that cannot be read are refused by name", async () => {
  await expectRefusalsUntilRestored([
    ["mkdir locked; touch locked/x; chmod 0 locked", "locked"],
    ["touch secret; chmod 0 secret", "secret"],
  ]);
});

test("a snapshot of one path inside a nested repository is refused too", async () => {
  const { checkout } = await openCheckout({ a: "1\n" });
  await sh(checkout, "git init -q nested; touch nested/new");

  expect((await checkout.snapshot(["nested/new"])).message).toContain('"nested/"');
});

test("after a refusal is mended, the snapshot has all the changes since the last good one", async () => {
  const project = await openCheckout({ a: "1\n", b: "1\n" });

  await sh(project.checkout, `rm a; echo 2 > b; ${sparseFile("huge", 51)}`);
  expect((await project.checkout.snapshot()).ok).toBe(false);

  await project.checkout.restore(project.start, ["huge"]);
  expect(await changesSoFar(project)).toEqual({ a: "deleted", b: "modified" });
});

test.each([...new Set([sandboxKind, "none"])])(
  "a named pipe above the one path of a snapshot is refused, not waited on (sandbox: %s)",
  async (kind) => {
    const { checkout } = await openCheckout({ "a/b/c": "1\n" }, { kind });
    await sh(checkout, "mkfifo a/.gitignore; touch a/b/new");

    expect((await checkout.snapshot(["a/b/new"])).message).toContain('"a/.gitignore"');
  },
);

test("a tracked file over the size limit may be touched, but not changed", async () => {
  const project = await openCheckout({ huge: Buffer.alloc(51 * 2 ** 20), a: "1\n" });

  await sh(project.checkout, "touch -t 200101010000 huge; echo 2 > a");
  expect(await changesSoFar(project)).toEqual({ a: "modified" });

  await sh(project.checkout, "echo more >> huge");
  expect((await project.checkout.snapshot()).message).toContain('"huge" (52 MB)');
});
