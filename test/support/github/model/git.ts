import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

export const NO_COMMIT = "0".repeat(40);

export function gitEnv(login = "GitHub") {
  const name = login ?? "ghost";
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: `${name}@example.invalid`,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: `${name}@example.invalid`,
  };
}

/** Asynchronous, because the git client that waits for an answer may be in this very process. */
export function runGit(repo, args, { by, env, ...options } = {}) {
  return execa("git", args, {
    cwd: repo.gitDir,
    extendEnv: false,
    env: { ...gitEnv(by), ...env },
    maxBuffer: 2 ** 29,
    ...options,
  });
}

export async function git(repo, args, options) {
  return (await runGit(repo, args, options)).stdout;
}

/** The output, or null when git says no. */
export async function askGit(repo, args) {
  const { failed, stdout } = await runGit(repo, args, { reject: false });
  return failed ? null : stdout;
}

export function resolveCommit(repo, ref) {
  return askGit(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

export async function requireCommit(repo, ref) {
  const sha = await resolveCommit(repo, ref);
  if (!sha) throw new Error(`${repo.fullName} has no commit or branch "${ref}".`);
  return sha;
}

export async function isAncestor(repo, ancestor, descendant) {
  return (await askGit(repo, ["merge-base", "--is-ancestor", ancestor, descendant])) !== null;
}

/** Null, which is also GitHub's "not known yet", with a git older than 2.38. */
export async function mergesCleanly(repo, base, head) {
  const args = ["merge-tree", "--write-tree", base, head];
  const { exitCode } = await runGit(repo, args, { reject: false });
  return exitCode > 1 ? null : exitCode === 0;
}

async function indexEntry(repo, path, file) {
  if (file === null) return `0 ${NO_COMMIT}\t${path}\0`;

  const { content, mode = "100644" } = file.content === undefined ? { content: file } : file;
  const object =
    mode === "160000"
      ? content
      : await git(repo, ["hash-object", "-w", "--stdin"], { input: content });
  return `${mode} ${object}\t${path}\0`;
}

/** Writes a commit and moves no ref. A file is text, bytes, null or `{ content, mode }`. */
export async function writeCommit(repo, { parent, files, message, by }) {
  const env = { GIT_INDEX_FILE: join(repo.gitDir, `index-${randomUUID()}`) };
  let input = "";
  for (const [path, file] of Object.entries(files)) input += await indexEntry(repo, path, file);

  if (parent) await git(repo, ["read-tree", parent], { env });
  await git(repo, ["update-index", "-z", "--index-info"], { env, input });
  const tree = await git(repo, ["write-tree"], { env });
  await rm(env.GIT_INDEX_FILE, { force: true });

  const parents = parent ? ["-p", parent] : [];
  return git(repo, ["commit-tree", tree, ...parents], { by, input: `${message}\n` });
}

export async function withCheckout(repo, sha, use) {
  const cwd = join(repo.hub.dir, `checkout-${randomUUID()}`);
  try {
    await git(repo, ["clone", "--quiet", "--shared", "--no-checkout", repo.gitDir, cwd]);
    await git(repo, ["checkout", "--quiet", "--detach", sha], { cwd });
    return await use(cwd);
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
