import { execa } from "execa";

export type Environment = Readonly<Record<string, string>>;

/** Keeps the machine's own git settings and language out, on the host and in the sandbox. */
export const NEUTRAL_GIT: Environment = {
  LC_ALL: "C",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
};

const MAX_OUTPUT_BYTES = 2 ** 30;

export interface GitOptions {
  env?: Environment;
  input?: Buffer | string;
  timeoutMs?: number;
}

export interface GitResult {
  /** Undefined when git did not exit by itself. */
  exitCode: number | undefined;
  stdout: Buffer;
  stderr: string;
}

/** A bare repository that only the host writes. */
export interface Repository {
  dir: string;
  env: Environment;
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
export async function spawnGit(
  cwd: string,
  args: readonly string[],
  options: GitOptions,
): Promise<GitResult> {
  const result = await execa("git", args, {
    cwd,
    env: options.env ?? {},
    extendEnv: false,
    input: options.input ?? "",
    timeout: options.timeoutMs,
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MAX_OUTPUT_BYTES,
    reject: false,
  });

  if (result.exitCode === undefined || result.isMaxBuffer) {
    const reason = result.timedOut ? "timed out" : result.originalMessage || result.shortMessage;
    return { exitCode: undefined, stdout: Buffer.alloc(0), stderr: `fatal: ${reason}` };
  }

  const { buffer, byteOffset, byteLength } = result.stdout;
  return {
    exitCode: result.exitCode,
    stdout: Buffer.from(buffer, byteOffset, byteLength),
    stderr: Buffer.from(result.stderr).toString(),
  };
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
