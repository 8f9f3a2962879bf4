import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UserError } from "../domain/errors.js";
import type { GitResult } from "../sandbox/launcher-tasks.js";
import { gitFailure, inherited, spawnGit } from "./host-git.js";
import type { Identity } from "./workspace.js";

export interface LocalRepository {
  root: string;
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  /** Whether there are changes or new files that HEAD lacks. */
  dirty: boolean;
  identity: Identity | undefined;
}

/** A person's name and ignore rules are usually in their global configuration. */
const PERSONAL_VARIABLES = [
  "PATH",
  "HOME",
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

/** Reads a person's own repository as their git would, and writes nothing, not even its index. */
export async function describeLocalRepository(path: string): Promise<LocalRepository> {
  const root = await findRoot(resolve(path));

  const head = await ask(root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}");
  if (head === undefined) {
    throw new UserError(`${root} has no commits yet. Commit its files, then try again.`);
  }
  if (head.length !== 40) {
    throw new UserError(`${root} uses SHA-256 object ids. Forge needs a SHA-1 repository.`);
  }

  const [ref, name, email, dirty] = await Promise.all([
    ask(root, "symbolic-ref", "--quiet", "HEAD"),
    ask(root, "config", "user.name"),
    ask(root, "config", "user.email"),
    isDirty(root),
  ]);

  return {
    root,
    branch: ref?.replace(/^refs\/heads\//, ""),
    dirty,
    identity: name && email ? { name, email } : undefined,
  };
}

async function findRoot(dir: string): Promise<string> {
  const found = await stat(dir).catch(() => undefined);
  if (!found?.isDirectory()) throw new UserError(`There is no folder at ${dir}.`);

  const result = await personalGit(dir, ["rev-parse", "--show-toplevel"]);
  if (result.exitCode === 0) return valueIn(result);

  if (result.stderr.includes("not a git repository")) {
    throw new UserError(`${dir} is not a git repository. Name one, or run "git init" there.`);
  }
  const reason = result.stderr.split("\n")[0]?.replace(/^fatal: /, "");
  throw new UserError(`Git cannot open a working tree at ${dir}: ${reason}`);
}

async function isDirty(root: string): Promise<boolean> {
  const args = ["status", "--porcelain", "--untracked-files=normal"];
  const result = await personalGit(root, args);

  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdout.length > 0;
}

/** What git prints, or undefined if it fails. */
export async function ask(dir: string, ...args: string[]): Promise<string | undefined> {
  const result = await personalGit(dir, args);
  return result.exitCode === 0 ? valueIn(result) : undefined;
}

function valueIn(result: GitResult): string {
  return result.stdout.toString().replace(/\n$/, "");
}

function personalGit(dir: string, args: readonly string[]): Promise<GitResult> {
  return spawnGit(dir, ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
    env: { ...inherited(PERSONAL_VARIABLES), LC_ALL: "C" },
  });
}
