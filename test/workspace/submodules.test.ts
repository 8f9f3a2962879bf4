import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { createGitHubApp } from "../../src/github/app.js";
import { createRedactor } from "../../src/text/redact.js";
import { repositoryAt } from "../../src/workspace/submodules.js";
import { createRepository, git, writeFiles } from "../support/git.js";
import { startGitHub } from "../support/github/index.js";
import { tempDir } from "../support/temp.js";
import { changesSoFar, openCheckout, sh, workspacesIn } from "./fixture.js";

/** Commits `{ path: [url, commit] }` as the submodules of `dir`. */
function commitLinks(dir, links) {
  const entries = Object.entries(links);
  const sections = entries.map(
    ([at, [url]]) => `[submodule "${at}"]\npath = ${at}\nurl = ${url}\n`,
  );
  writeFiles(dir, { ".gitmodules": sections.join("") });
  git(dir, "add", ".gitmodules");

  for (const [path, [, commit]] of entries) {
    git(dir, "update-index", "--add", "--cacheinfo", `160000,${commit},${path}`);
  }
  git(dir, "commit", "-qm", "Add submodules");
  return git(dir, "rev-parse", "HEAD");
}

function checkOutLibrary(origin) {
  const url = "https://example.invalid/a/b.git";
  createRepository(join(origin, "the lib"), { "lib.c": "lib\n" });
  const inner = createRepository(join(origin, "the lib/inner"), { "inner.c": "inner\n" });
  const lib = commitLinks(join(origin, "the lib"), { inner: [url, inner] });
  commitLinks(origin, { "the lib": [url, lib], absent: [url, "1".repeat(40)] });
}

test("a local repository's submodules come from its own checkout, with what set-up built", async () => {
  const project = await openCheckout({ a: "1\n" }, { prepare: checkOutLibrary });
  const { workspace, start, checkout } = project;

  const script = `git submodule --quiet update --init --recursive "the lib"; git status --porcelain
    cd "the lib"; cat lib.c inner/inner.c; echo built > lib.o`;
  expect(await sh(checkout, script)).toBe("lib\ninner");
  expect(await changesSoFar(project)).toEqual({});

  const next = await workspace.checkout(start, { dependenciesFrom: checkout });
  expect(await sh(next, "cat */lib.o */inner/inner.c")).toBe("built\ninner");
  expect(await workspace.missingSubmodules(start)).toEqual([
    { path: "absent", reason: expect.stringContaining("git submodule update --init") },
  ]);
});

test("a change inside a submodule is refused until it is reverted, and git rm removes one", async () => {
  const project = await openCheckout({ a: "1\n" }, { prepare: checkOutLibrary });
  const { start, checkout } = project;

  for (const path of ["the lib/lib.c", "the lib/new.c"]) {
    await sh(checkout, `echo changed > "${path}"`);
    expect((await checkout.snapshot([path])).message).toContain('"the lib"');

    await checkout.restore(start, [path]);
    expect(await changesSoFar(project)).toEqual({});
    expect(await sh(checkout, 'cat "the lib"/*.c')).toBe("lib");
  }

  await sh(checkout, 'git rm -qf "the lib"');
  expect(await changesSoFar(project)).toEqual({ ".gitmodules": "modified", "the lib": "deleted" });

  await checkout.restore(start);
  expect(await changesSoFar(project)).toEqual({});
  expect(await sh(checkout, "cat */lib.c */inner/inner.c")).toBe("lib\ninner");
  expect(await sh(checkout, "git -C */inner ls-files; git -C */inner status -s")).toBe("inner.c");
});

test.each([
  ["../lib.git", "acme/lib"],
  ["../../other/lib", "other/lib"],
  ["git@git.example.com:other/lib.git", "other/lib"],
  ["ssh://git@git.example.com:22/other/lib.js/", "other/lib.js"],
  ["git://git.example.com/other/lib", "other/lib"],
  ["https://user@GIT.example.com/other/lib.git", "other/lib"],
  ["https://git.example.com:8443/other/lib", undefined],
  ["https://git.example.com@elsewhere.invalid/other/lib", undefined],
  ["file://git.example.com/other/lib", undefined],
  ["/other/lib", undefined],
])("the URL %s names the repository %s", (url, name) => {
  const home = "https://git.example.com/acme/app.git";
  expect(repositoryAt(new URL(home), url, home)).toBe(name);
});

test("the installation's token reads only the submodules that the default branch names", async () => {
  const github = await startGitHub({ dir: tempDir() });
  onTestFinished(() => github.close());
  const create = (name) => github.createRepository({ name, files: { [name]: `${name}\n` } });
  const [repo, lib, vault] = [await create("app"), await create("lib"), await create("vault")];

  const clone = join(tempDir(), "clone");
  git(tempDir(), "clone", "-q", repo.gitDir, clone);
  const links = {
    lib: ["../lib.git", lib.head()],
    far: ["https://elsewhere.invalid/a/b.git", "1".repeat(40)],
    gone: ["../gone.git", "2".repeat(40)],
  };
  commitLinks(clone, links);
  git(clone, "tag", "-am", "First", "v1");
  git(clone, "checkout", "-qb", "pull");
  commitLinks(clone, { ...links, vault: ["../vault.git", vault.head()] });
  git(
    repo.gitDir,
    "fetch",
    "-q",
    "--update-head-ok",
    "--tags",
    clone,
    "+refs/heads/*:refs/heads/*",
  );

  const { APP_ID, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: webhookSecret } = github.env;
  const settings = {
    appId: Number(APP_ID),
    privateKey,
    webhookSecret,
    githubApiUrl: github.apiUrl,
  };
  const client = await createGitHubApp(
    settings,
    createRedactor([]),
    pino({ level: "silent" }),
  ).open({
    id: String(repo.id),
    name: repo.fullName,
    installationId: String(repo.installationId),
    webUrl: github.url,
    cloneUrl: `${github.url}/${repo.fullName}.git`,
  });

  const workspace = await workspacesIn(tempDir()).open();
  const head = await workspace.fetch(await client.remote("read"), "refs/heads/pull");

  const script = "cat lib/lib; ls -A vault; git describe origin/main";
  expect(await sh(await workspace.checkout(head), script)).toBe("lib\nv1");
  expect(await workspace.missingSubmodules(head)).toEqual([
    { path: "far", reason: expect.stringContaining("only from 127.0.0.1") },
    { path: "gone", reason: expect.stringContaining("not public") },
    { path: "vault", reason: expect.stringContaining("not public") },
  ]);
});
