import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { listBranches, RemoteError } from "../../src/workspace/remote.js";
import { commitFiles, git } from "../support/git.js";
import { openProject } from "./fixture.js";

const TOKEN = "ghs_1_dummy.token";
const basic = (token) => Buffer.from(`x-access-token:${token}`).toString("base64");

async function openWithBareRemote() {
  const project = await openProject({ a: "1" });
  const bare = join(project.dir, "bare.git");
  git(project.dir, "clone", "-q", "--bare", "origin", bare);

  const commit = await project.history.commit(project.start, [project.start], "Mine");
  return { ...project, bare, commit };
}

/** Git's old smart HTTP protocol. It wants `TOKEN`, and echoes any other credentials. */
async function serve(root) {
  const server = createServer(async (request, response) => {
    const { authorization } = request.headers;
    if (authorization !== `Basic ${basic(TOKEN)}`) {
      response.writeHead(authorization ? 403 : 401, { "content-type": "text/plain" });
      return response.end(`Refused ${authorization}`);
    }

    const [path, query = ""] = request.url.split("?");
    const { stdout } = spawnSync("git", ["http-backend"], {
      input: await buffer(request),
      env: {
        ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: "1" },
        ...{ REMOTE_USER: "app", REQUEST_METHOD: request.method, PATH_INFO: path },
        ...{ QUERY_STRING: query, CONTENT_TYPE: request.headers["content-type"] },
      },
    });
    response.setHeader("content-type", /Content-Type: (.*)/.exec(String(stdout))[1]);
    response.end(stdout.subarray(stdout.indexOf("\r\n\r\n") + 4));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/bare.git`;
}

test("a push makes a branch, can be repeated, and never forces", async () => {
  const { history, bare, origin, commit, start } = await openWithBareRemote();
  const push = (id, branch) => history.push({ url: bare }, id, branch);

  expect(await push(commit, "forge/a")).toEqual({ ok: true });
  expect(await push(commit, "forge/a")).toEqual({ ok: true });
  expect(await push(start, "forge/a")).toMatchObject({ ok: false, reason: "moved" });
  expect(await listBranches({ url: bare }, "forge/")).toEqual(["forge/a"]);

  const theirs = commitFiles(origin, { a: "2" });
  git(origin, "push", "-q", bare, "main");
  expect(await push(commit, "main")).toMatchObject({ ok: false, reason: "moved" });
  expect(git(bare, "rev-parse", "main")).toBe(theirs);
});

test("a push that expects a head does not bring back a commit that was taken off", async () => {
  const { history, bare, commit, start } = await openWithBareRemote();
  const next = await history.commit(await history.treeOf(start), [commit], "Go on");
  const push = (id, expected) => history.push({ url: bare }, id, "work", { expected });

  expect(await push(commit)).toEqual({ ok: true });
  git(bare, "update-ref", "refs/heads/work", start);
  expect(await push(next, commit)).toMatchObject({ ok: false, reason: "moved" });
  expect(git(bare, "rev-parse", "work")).toBe(start);

  expect(await push(next, start)).toEqual({ ok: true });
  expect(await push(start, next)).toMatchObject({ ok: false, reason: "moved" });
});

test("a refused push is classified by what the remote said", async () => {
  const { history, bare, commit, dir } = await openWithBareRemote();
  mkdirSync(join(bare, "hooks"), { recursive: true });
  const answers = {
    workflows: "refusing to allow a GitHub App to create or update workflow ci.yml",
    rules: "GH013: Repository rule violations found for refs/heads/x.",
    unreachable: "Internal Server Error",
    workflows_unchecked: "Unable to determine if workflow can be created or updated due to timeout",
  };

  for (const [reason, said] of Object.entries(answers)) {
    const hook = `#!/bin/sh\necho '${said}'\nexit 1\n`;
    writeFileSync(join(bare, "hooks", "pre-receive"), hook, { mode: 0o755 });

    expect(await history.push({ url: bare }, commit, "x")).toEqual({
      ok: false,
      reason,
      detail: expect.stringContaining(said),
    });
  }
  expect((await history.push({ url: join(dir, "gone") }, commit, "x")).reason).toBe("unreachable");
});

test("the token reaches an HTTP remote, and no file", async () => {
  const { workspace, history, commit, bare, origin, dir, dataDir } = await openWithBareRemote();
  const remote = { url: await serve(dir), token: TOKEN };
  const unadvertised = commitFiles(origin, { a: "2" });
  const tip = commitFiles(origin, { a: "3" });
  git(origin, "push", "-q", bare, "main");

  expect(await workspace.ensureCommit(remote, unadvertised)).toBe(true);
  expect(await workspace.ensureCommit(remote, "1".repeat(40))).toBe(false);
  expect(await workspace.fetch(remote, "refs/heads/main")).toBe(tip);
  expect(await history.push(remote, commit, "forge/a")).toEqual({ ok: true });
  expect(await listBranches(remote, "")).toEqual(["forge/a", "main"]);

  const stored = readdirSync(dataDir, { recursive: true })
    .map((path) => join(dataDir, path))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"))
    .join();
  expect(stored).not.toContain(TOKEN);
  expect(stored).not.toContain(basic(TOKEN));
});

test("a remote that refuses gives one line, with no prompt and no token", async () => {
  const { workspace, history, commit, dir } = await openWithBareRemote();
  const url = await serve(dir);

  for (const remote of [{ url }, { url, token: "expired-token" }]) {
    const pushed = await history.push(remote, commit, "x");
    const errors = [
      await workspace.fetch(remote, "HEAD").catch((error) => error),
      await listBranches(remote, "").catch((error) => error),
    ];

    expect(pushed).toMatchObject({ ok: false, reason: "denied" });
    for (const error of errors) {
      expect(error).toBeInstanceOf(RemoteError);
      expect(error.message).toMatch(/^Could not .*(error: 403|prompts disabled)$/);
    }
    expect(inspect([pushed, errors])).not.toContain("expired-token");
    expect(inspect([pushed, errors])).not.toContain(basic("expired-token"));
  }
});
