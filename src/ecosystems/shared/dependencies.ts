import type { Package } from "./package.js";
import type { Tree } from "./tree.js";

/** The files that decide what is installed, and how a change to them is followed. */
export interface Dependencies {
  /** Paths of files that say which dependencies there are. If one is a program, `update` refuses. */
  manifests: RegExp[];
  /** Paths of other programs that say so. No fetch ever sees one. */
  manifestPrograms: RegExp[];
  /** Names of the lockfiles that Forge keeps in step with their manifests. */
  lockfiles: string[];
  /** Names of the lockfiles of package managers that Forge does not run. */
  otherLockfiles: string[];
  /** Paths of package managers' settings and programs. Some can run code, so only the start's are used. */
  settings: RegExp[];

  /** Nothing builds without a lockfile that is up to date, so the tools object by themselves. */
  needsLockfile: boolean;
  /** A manifest in a folder such as `tests/` or `docs/` is the project's own too. */
  hasManifestsAside: boolean;
  /** Code can use only what the manifest names, and not whatever is installed. */
  isReadByCompiler: boolean;

  /** Follows changed manifests without running what the run wrote or the registry sent. */
  update(
    owner: Package,
    files: readonly ChangedFile[],
    start: Tree,
    change: Change,
  ): Update | Promise<Update>;
  /** Paths of the other files that say what `owner` depends on, whose changes `update` gets too. */
  alsoReads?(owner: Package, change: Change): Promise<string[]>;
  /** What set-up installed and the change outdates, such as the project's own packages. In order. */
  reinstalls?(change: Change): Promise<Reinstall[]>;
  /** Paths, as `find -path` takes them, where set-up may put a published copy of the package. */
  publishedCopies(own: Package, tree: Tree): Promise<string[]>;
}

/** A tree, next to the one that was set up. */
export interface Change {
  /** The paths at which they differ. */
  changed: readonly string[];
  start: Tree;
  now: Tree;
  /** As found at the start. */
  packages: readonly Package[];
  /** The commands that set it up. */
  setup: readonly string[];
}

export type Update =
  | { kind: "none" }
  /** `stale`: checks would pass on the old dependencies without noticing. */
  | { kind: "refused"; reason: string; stale: boolean }
  | {
      kind: "fetch";
      /** Has network and sees only manifests. */
      fetch: string;
      /** A later fetch could run what this one installs. */
      mustBeLast?: boolean;
      /** Has neither limit nor network. */
      rebuild?: string;
      /** Paths of the source files that `fetch` must find, if only empty. */
      stubs?: RegExp;
      /** Given all manifests and lockfiles by path, the files that `fetch` finds instead or besides. */
      standIns?(files: ReadonlyMap<string, string>): ReadonlyMap<string, string>;
      /** A lockfile in the owner's folder to hand on even if the project had none. */
      creates?: string;
    };

export interface Reinstall {
  dir: string;
  /** What is installed, for a message. */
  title: string;
  /** Downloads what `command` needs, and installs nothing. Has network and sees only manifests. */
  fetch: string;
  /** Runs in `dir` of each checkout, without network. */
  command: string;
  /** Checks on set-up's install could pass where the commit's own would fail them. */
  isVital: boolean;
}

export interface ChangedFile {
  path: string;
  before: string;
  after: string;
}

export const NONE: Update = { kind: "none" };

export function refuse(why: string): Update {
  const reason = `Forge fetches only what needs no code to run, and ${why}.`;
  return { kind: "refused", reason, stale: true };
}
