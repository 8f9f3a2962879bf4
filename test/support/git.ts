import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

function gitBytes(dir, ...args) {
  return execFileSync("git", args, { cwd: dir, env: GIT_ENV, stdio: "pipe", maxBuffer: 2 ** 28 });
}

export function git(dir, ...args) {
  return gitBytes(dir, ...args)
    .toString()
    .trimEnd();
}

/** Writes `{ path: content }` below `dir`. Null content deletes the file. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(dir, path);
    mkdirSync(dirname(target), { recursive: true });
    if (content === null) rmSync(target);
    else writeFileSync(target, content);
  }
}

export function commitFiles(dir, files, message = "Change files") {
  writeFiles(dir, files);
  git(dir, "add", "-A");
  git(dir, "commit", "--allow-empty", "-qm", message);
  return git(dir, "rev-parse", "HEAD");
}

/** Makes `dir` a repository with one commit, and returns that commit. */
export function createRepository(dir, files, branch = "main") {
  mkdirSync(dir, { recursive: true });
  git(dir, "init", "-q", "-b", branch);
  return commitFiles(dir, files, "Initial commit");
}
