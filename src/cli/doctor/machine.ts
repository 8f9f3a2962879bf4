import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { execa } from "execa";
import semver from "semver";
import type { Environment } from "../../config/environment.js";
import { readMcpSettings } from "../../config/mcp.js";
import { parseWorkSettings, type WorkSettings } from "../../config/operator.js";
import { UserError } from "../../domain/errors.js";
import { discoverRegistries } from "../../ecosystems/registries.js";
import {
  createSandbox,
  makeDataDir,
  NO_SANDBOX_WARNING,
  requireGit,
} from "../../project/machine.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { type Diagnosis, type Examine, fail, obtain, ok, skip, warn } from "./check.js";

/** Each part is absent if its check failed. */
export interface Machine {
  dataDir?: string;
  sandbox?: Sandbox;
}

/** `secretFiles` must be out of the sandbox's sight. */
export async function examineMachine(
  examine: Examine,
  env: Environment,
  secretFiles: readonly string[],
): Promise<Machine> {
  await examine("Node", () => checkNode(process.versions.node));
  await examine("git", checkGit);

  const work = await obtain(
    examine,
    "Data folder",
    () => withDataDir(env),
    ({ dataDir }) => ok(dataDir),
  );
  if (!work) {
    await examine("Sandbox", () => skip("Needs the data folder."));
    return {};
  }

  const sandbox = await obtain(
    examine,
    "Sandbox",
    () => openSandbox(work, env, secretFiles),
    ({ kind }) => (kind === "none" ? warn(NO_SANDBOX_WARNING) : ok("bubblewrap ran a command")),
  );
  return { dataDir: work.dataDir, sandbox };
}

export function checkNode(version: string): Diagnosis {
  const manifest = readFileSync(new URL("../../../package.json", import.meta.url), "utf8");
  const range: string = JSON.parse(manifest).engines.node;

  return semver.satisfies(version, range)
    ? ok(version)
    : fail(`Node ${version} is not supported: install a version in the range ${range}.`);
}

async function checkGit(): Promise<Diagnosis> {
  await requireGit();
  return ok((await execa("git", ["--version"])).stdout.replace("git version ", ""));
}

function withDataDir(env: Environment): WorkSettings {
  const work = parseWorkSettings(env);
  makeDataDir(work.dataDir);

  try {
    accessSync(work.dataDir, constants.W_OK);
  } catch {
    throw new UserError(
      `${work.dataDir} is not writable. Run this as the user that Forge runs as, or change ` +
        "FORGE_DATA_DIR.",
    );
  }
  return work;
}

async function openSandbox(
  { dataDir, sandbox: kind, extraRegistries, toolchainFolders }: WorkSettings,
  env: Environment,
  secretFiles: readonly string[],
): Promise<Sandbox> {
  const secrets = [...secretFiles, ...readMcpSettings(env).files].filter((it) => existsSync(it));
  const registries = await discoverRegistries(env, extraRegistries);

  return createSandbox({ kind, registries, privatePaths: [dataDir, ...secrets], toolchainFolders });
}
