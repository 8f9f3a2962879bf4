import type { LRUCache } from "lru-cache";
import { launch } from "../sandbox/launcher.js";
import type { GitResult } from "../sandbox/launcher-tasks.js";
import type { TreeEntry } from "./workspace.js";

export type Environment = Readonly<Record<string, string>>;

/** Keeps the machine's own git settings and language out, on the host and in the sandbox. */
export const NEUTRAL_GIT: Environment = {
  LC_ALL: "C",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
};

export interface GitOptions {
  env?: Environment;
  input?: Buffer | string;
  timeoutMs?: number;
}

/** A bare repository that only the host writes. */
export interface Repository {
  dir: string;
  env: Environment;
  answers?: LRUCache<string, Buffer>;
  /** By tree. */
  listings?: LRUCache<string, readonly TreeEntry[]>;
}

/** Those of the named variables that are set in Forge's own environment. */
export function inherited(names: readonly string[]): Environment {
  const env: Record<string, string> = {};
  for (const name of names) {
    const value = process.env[name];
    if (value !== undefined) env[name] = value;
  }
  return env;
}

export function hostEnvironment(): Environment {
  return { ...inherited(["PATH"]), ...NEUTRAL_GIT };
}

/** Runs git with exactly `options.env`. A failure is a result. */
export function spawnGit(
  cwd: string,
  args: readonly string[],
  { env = {}, input, timeoutMs }: GitOptions,
): Promise<GitResult> {
  return launch("git", { cwd, args, env, input, timeoutMs });
}

export function tryGit(
  repository: Repository,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const env = { ...hostEnvironment(), GIT_DIR: repository.dir, ...repository.env, ...options.env };
  return spawnGit(repository.dir, args, { ...options, env });
}

export function gitFailure(args: readonly string[], result: GitResult): Error {
  return new Error(`git ${args.join(" ")} failed: ${result.stderr.trim()}`);
}

export async function gitBytes(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<Buffer> {
  const result = await tryGit(repository, args, options);
  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdout;
}

/** For a command that only reads objects by their ids, so that its answer can never change. */
export async function gitFact(
  repository: Repository,
  args: readonly string[],
  input = "",
): Promise<Buffer> {
  const key = JSON.stringify([args, input]);
  const known = repository.answers?.get(key);
  if (known) return known;

  const answer = await gitBytes(repository, args, { input });
  repository.answers?.set(key, answer, { size: key.length + answer.length });
  return answer;
}

export async function gitLine(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return (await gitBytes(repository, args, options)).toString().trim();
}

/** Guards an id on its way into a command, where other text could be read as an option. */
export function objectId(id: string): string {
  if (!/^[0-9a-f]{40}$/.test(id)) throw new Error(`Not a git object id: ${JSON.stringify(id)}`);
  return id;
}

/** The fields of git's `-z` output. */
export function splitFields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function joinFields(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}
