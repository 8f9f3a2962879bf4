// Reads the operator's machine, where any file may be missing.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { operatorPath, SYSTEM_PATH } from "./environment.js";

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME ?? homedir();
}

export function configHome(env: NodeJS.ProcessEnv): string {
  return env.XDG_CONFIG_HOME ?? join(homeOf(env), ".config");
}

export function dataHome(env: NodeJS.ProcessEnv): string {
  return env.XDG_DATA_HOME ?? join(homeOf(env), ".local/share");
}

export function children(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Empty for a file that cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** The installation that the operator's PATH leads to, if any. */
export function rootOnPath(name: string, env: NodeJS.ProcessEnv): string[] {
  const program = findProgram(name, operatorPath(env));
  return program ? [dirname(dirname(realpathSync(program)))] : [];
}

/** Empty if the system has no such program. */
export async function askSystemVersion(name: string): Promise<string> {
  const program = findProgram(name, SYSTEM_PATH);
  return program ? askVersion(program) : "";
}

export async function askVersion(program: string): Promise<string> {
  const options = { cwd: "/", env: {}, extendEnv: false, reject: false, timeout: 30_000 };
  const { failed, stdout } = await execa(program, ["--version"], options);
  return failed ? "" : stdout;
}

function findProgram(name: string, path: readonly string[]): string | undefined {
  return path.map((dir) => join(dir, name)).find((file) => existsSync(file));
}
