import { type CiReader, READS_NOTHING } from "./ci.js";

/** A tool that commands need, and the versions that will do. */
export interface Requirement {
  /** The name of one of an ecosystem's `tools`. */
  tool: string;
  /** Semver ranges, the best first. None means any version. */
  ranges: string[];
  /** What was asked for and where, such as "22 (.nvmrc)". */
  asked?: string;
  /** Nothing runs on another version, whatever else is asked for. */
  strict?: boolean;
  /** It only chooses among the versions that will do. */
  preferred?: boolean;
}

/** A folder with a manifest. Its commands run in that folder. */
export interface Package {
  /** The name of the ecosystem that found it. */
  ecosystem: string;
  dir: string;
  /** Its ecosystem's name for it. Absent for a member of a workspace, whose root installs for it. */
  installer?: string;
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
  ci: CiReader;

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
  ci: READS_NOTHING,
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
