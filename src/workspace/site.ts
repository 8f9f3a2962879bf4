import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { CommandResult, Mount, Sandbox } from "../sandbox/sandbox.js";
import { replaceFile } from "./disk.js";
import { type Environment, NEUTRAL_GIT } from "./host-git.js";

/** The directories of one checkout, as mounts. */
export interface Site {
  sandbox: Sandbox;
  dir: string;

  work: Mount;
  home: Mount;
  temp: Mount;
  /** The repository that `work` is a worktree of. Commands own it, and Forge never trusts it. */
  repository: Mount;
  /** Forge's own git directory for `work`. Commands never see it. */
  snapshots: Mount;
  /** The object directories of the history and the mirror. */
  borrowed: Mount[];
}

/** One of Forge's own scripts. It has to work with bash 3.2 and BSD tools, as on macOS. */
export interface Script {
  script: string;
  /** Besides the borrowed objects. */
  mounts: readonly Mount[];
  env?: Environment;
  input?: string;
  stdoutLimit?: number;
}

const SCRIPT_TIMEOUT_MS = 10 * 60_000;

export async function createSite(
  sandbox: Sandbox,
  dir: string,
  objects: { history: string; mirror: string },
): Promise<Site> {
  async function own(name: string, target: string): Promise<Mount> {
    const source = join(dir, name);
    await mkdir(source, { recursive: true });
    return { source, target, writable: true };
  }

  for (const [path, content] of Object.entries(sandbox.homeFiles)) {
    await replaceFile(join(dir, "home", path), content);
  }

  return {
    sandbox,
    dir,
    work: await own("workspace", "/workspace"),
    home: await own("home", "/home/forge"),
    temp: await own("tmp", "/tmp"),
    repository: await own("repository.git", "/forge/repository.git"),
    snapshots: await own("snapshots.git", "/forge/snapshots.git"),
    borrowed: [
      { source: objects.history, target: "/forge/history-objects", writable: false },
      { source: objects.mirror, target: "/forge/mirror-objects", writable: false },
    ],
  };
}

export function readOnly(mount: Mount): Mount {
  return { ...mount, writable: false };
}

/** Runs a script in which plain `git` means Forge's own git directory for the checkout. */
export function runScript(site: Site, script: Script): Promise<CommandResult> {
  return site.sandbox.run({
    script: `set -eo pipefail\n${script.script}`,
    mounts: [...script.mounts, ...site.borrowed],
    cwd: site.sandbox.locate(site.snapshots),
    env: {
      ...NEUTRAL_GIT,
      GIT_DIR: site.sandbox.locate(site.snapshots),
      GIT_WORK_TREE: site.sandbox.locate(site.work),
      GIT_LITERAL_PATHSPECS: "1",
      ...script.env,
    },
    input: Buffer.from(script.input ?? ""),
    stdoutLimit: script.stdoutLimit,
    timeoutMs: SCRIPT_TIMEOUT_MS,
  });
}

export function requireSuccess(result: CommandResult, action: string): void {
  if (result.exitCode === 0) return;
  throw new Error(`Could not ${action} (${result.ending}): ${result.output.trim()}`);
}
