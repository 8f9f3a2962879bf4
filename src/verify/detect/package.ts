import { posix } from "node:path";
import type { ToolName } from "../../sandbox/toolchains.js";

export type Ecosystem = "node" | "python" | "go" | "rust" | "java";

export type Installer =
  "npm" | "pnpm" | "yarn" | "berry" | "pip" | "uv" | "poetry" | "go" | "cargo" | "maven";

/** A tool that commands need, and the versions that will do. */
export interface Requirement {
  tool: ToolName;
  /** Semver ranges, the best first. None means any version. */
  ranges: string[];
  /** What was asked for and where, such as "22 (.nvmrc)". */
  asked?: string;
}

/** A folder with a manifest. Its commands run in that folder. */
export interface Package {
  ecosystem: Ecosystem;
  dir: string;
  /** Absent for a member of a workspace, whose root installs for it. */
  installer?: Installer;
  needs: Requirement[];

  /** Provide the package manager or a virtualenv, which a configured set-up needs too. */
  tools: string[];
  install: string[];
  /** Paths from the repository's root that `install` fills with nothing but dependencies. */
  installed: string[];
  /** `installed` follows from the manifests alone, so a cached copy can stand in for `install`. */
  reproducible: boolean;
  build: string[];
  checks: string[];

  /** The folders of the packages that this one depends on. */
  uses: string[];
  /** Takes paths from `dir`, and passes over those that its runner cannot run. */
  focus(testPaths: readonly string[]): string[];
}

export const NOTHING = {
  needs: [],
  tools: [],
  install: [],
  installed: [],
  reproducible: false,
  build: [],
  checks: [],
  uses: [],
  focus: () => [],
} satisfies Partial<Package>;

export function isWithin(dir: string, path: string): boolean {
  return dir === "." || path === dir || path.startsWith(`${dir}/`);
}

/** The package with the deepest folder that holds the path. */
export function ownerOf(packages: readonly Package[], path: string): Package | undefined {
  const depth = ({ dir }: Package): number => (dir === "." ? 0 : dir.length);
  return packages.filter(({ dir }) => isWithin(dir, path)).sort((a, b) => depth(b) - depth(a))[0];
}

/** The folders that a manifest names by a path that leads upwards, as for a local dependency. */
export function foldersNamed(dir: string, manifest: string): string[] {
  const paths = manifest.match(/\.\.\/[\w./-]+/g) ?? [];
  return paths.map((path) => posix.join(dir, path).replace(/\/$/, ""));
}

/** One word for bash. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Paths as arguments, none of which can be taken for an option. */
export function pathArguments(paths: readonly string[]): string {
  return paths.map((path) => quote(path.startsWith("-") ? `./${path}` : path)).join(" ");
}

export function inFolder(dir: string, commands: readonly string[]): string[] {
  return commands.map((it) => (dir === "." ? it : `cd ${pathArguments([dir])} && ${it}`));
}

export function when(condition: unknown, ...commands: string[]): string[] {
  return condition ? commands : [];
}
