import { mkdirSync } from "node:fs";
import { execa } from "execa";
import type { Environment } from "../config/environment.js";
import type { WorkSettings } from "../config/operator.js";
import { messageOf, UserError } from "../domain/errors.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { discoverRegistries } from "../ecosystems/registries.js";
import { type SandboxOptions, startSandbox } from "../sandbox/create.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { combineTooling } from "../sandbox/tooling.js";

const OLDEST_GIT = [2, 38] as const;

export const NO_SANDBOX_WARNING =
  "FORGE_SANDBOX=none: commands from the model and the repository run unconfined, and can read " +
  "everything that Forge can, its keys included.";

export function makeDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(
      `FORGE_DATA_DIR cannot be used: ${messageOf(error)}. Choose another folder.`,
    );
  }
}

/** Checks git and probes the sandbox. `secretFiles` must be out of the sandbox's sight. */
export async function prepareMachine(
  { dataDir, sandbox: kind, extraRegistries, toolchainFolders }: WorkSettings,
  env: Environment,
  secretFiles: readonly string[] = [],
): Promise<Sandbox> {
  makeDataDir(dataDir);

  const [registries] = await Promise.all([discoverRegistries(env, extraRegistries), requireGit()]);
  const privatePaths = [dataDir, ...secretFiles];
  return createSandbox({ kind, registries, privatePaths, toolchainFolders });
}

/** A sandbox in which the tools of every ecosystem work. */
export function createSandbox(options: SandboxOptions): Promise<Sandbox> {
  return startSandbox(combineTooling(ECOSYSTEMS), options);
}

export async function requireGit(): Promise<void> {
  const { stdout = "" } = await execa("git", ["--version"], { reject: false });
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
  if (major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1])) return;

  const found = major ? `git ${major}.${minor} is too old` : "git is not on the PATH";
  throw new UserError(`${found}: install git ${OLDEST_GIT.join(".")} or later.`);
}
