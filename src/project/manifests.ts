import { createHash } from "node:crypto";
import { posix } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import type { Ecosystem } from "../ecosystems/shared/ecosystem.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import type { History } from "../workspace/workspace.js";

const LOCKFILES = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies.lockfiles);
const SETTINGS = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies.settings);
const PROGRAMS = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies.manifestPrograms);

/** The ecosystem of a manifest or lockfile, and undefined for any other file. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  return ECOSYSTEMS.find((it) => isManifestOf(it, path));
}

/** Or its lockfile. Two ecosystems may read the same manifest. */
export function isManifestOf({ dependencies }: Ecosystem, path: string): boolean {
  const { manifests, lockfiles } = dependencies;
  return matchesAny(manifests, path) || lockfiles.includes(posix.basename(path));
}

/** One of those that Forge keeps in step with their manifests. */
export function isKeptLockfile(path: string): boolean {
  return LOCKFILES.includes(posix.basename(path));
}

export function isInstallerSetting(path: string): boolean {
  return matchesAny(SETTINGS, path);
}

export function decidesInstall(path: string): boolean {
  return !!ecosystemOf(path) || matchesAny(PROGRAMS, path);
}

/** Changes whenever a file does that decides what is installed. */
export async function manifestDigest(history: History, tree: string): Promise<string> {
  const files = (await history.listFiles(tree)).filter(
    ({ path }) => decidesInstall(path) || isInstallerSetting(path),
  );
  return createHash("sha256").update(JSON.stringify(files)).digest("hex");
}
