import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { History } from "../../workspace/workspace.js";
import type { Ecosystem } from "../detect/package.js";

/** Files that say which dependencies there are, and that hold no program. */
const MANIFESTS: [Ecosystem, RegExp][] = [
  ["node", /^(?:package\.json|pnpm-workspace\.yaml)$/],
  ["python", /^(?:pyproject\.toml|[\w-]*requirements[\w-]*\.txt)$/],
  ["go", /^go\.(?:mod|work)$/],
  ["rust", /^Cargo\.toml$/],
  ["java", /^pom\.xml$/],
];

const LOCKFILES: [Ecosystem, RegExp][] = [
  ["node", /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/],
  ["python", /^(?:uv|poetry)\.lock$/],
  ["go", /^go\.(?:work\.)?sum$/],
  ["rust", /^Cargo\.lock$/],
];

/** Settings and programs of package managers. Some can run code, so only the start's are used. */
const SETTINGS =
  /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|uv\.toml|\.cargo\/config(?:\.toml)?|(?:\.yarn\/(?:releases|plugins|patches)\/|patches\/)[^\n]*)$/;

/** The ecosystem of a manifest or lockfile, and undefined for any other file. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  if (/(?:^|\/)requirements\/[^/]+\.txt$/.test(path)) return "python";

  const name = posix.basename(path);
  return [...MANIFESTS, ...LOCKFILES].find(([, pattern]) => pattern.test(name))?.[0];
}

/** One of those that Forge keeps in step with their manifests. */
export function isKeptLockfile(path: string): boolean {
  return LOCKFILES.some(([, pattern]) => pattern.test(posix.basename(path)));
}

export function isInstallerSetting(path: string): boolean {
  return SETTINGS.test(path);
}

/** Changes whenever a file does that decides what is installed. */
export async function manifestDigest(history: History, tree: string): Promise<string> {
  const files = (await history.listFiles(tree)).filter(
    ({ path }) =>
      ecosystemOf(path) || isInstallerSetting(path) || /(?:^|\/)setup\.(?:py|cfg)$/.test(path),
  );
  return createHash("sha256").update(JSON.stringify(files)).digest("hex");
}
