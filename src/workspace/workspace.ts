import type { FileChange, InspectedChange } from "../domain/change.js";
import type { CommandRequest, CommandResult, Sandbox, Toolchain } from "../sandbox/sandbox.js";
import type { Variables } from "../sandbox/tooling.js";
import type { ConfinedFiles } from "./files.js";

/** A clone URL or a local path. The token reaches git through its environment only. */
export interface Remote {
  url: string;
  token?: string;
  /** A token that reads another repository of the same host, by `owner/name`, if there is one. */
  tokenFor?(name: string): Promise<string | undefined>;
}

export interface MissingSubmodule {
  path: string;
  reason: string;
}

/** A server that runs beside a checkout's commands. Its scripts are bash, run in its own folder. */
export interface Service {
  name: string;
  /** Makes its first data. */
  create: string;
  /** Ends once the server answers. */
  start: string;
  /** Names that lead to it, besides localhost. */
  hostNames: string[];
  /** Folders with its clients, for the PATH. */
  programs: string[];
  /** The checkout's own variables outrank these. */
  env: Variables;
}

/** What a checkout's commands get. */
export interface Equipment {
  toolchains: readonly Toolchain[];
  env: Variables;
  services: readonly Service[];
}

export interface Identity {
  name: string;
  email: string;
}

export interface TreeEntry {
  path: string;
  type: FileChange["type"];
  oid: string;
}

export interface PushOptions {
  /** The head that the branch must have. Without one, it must not exist. */
  expected?: string;
  /** Ends the push, which then throws the signal's reason. It may have arrived all the same. */
  signal?: AbortSignal;
}

export type PushResult =
  | { ok: true }
  | {
      ok: false;
      /**
       * `moved`: the head is not the expected one. `workflows`: the App may not touch workflow
       * files. `workflows_unchecked`: GitHub ran out of time finding out whether it does.
       */
      reason: "moved" | "workflows" | "workflows_unchecked" | "rules" | "denied" | "unreachable";
      /** What the remote said. */
      detail: string;
    };

/**
 * One run's git objects, on top of the mirror's. Only the host writes here. Wherever a tree is
 * asked for, a commit will do.
 */
export interface History {
  /** The author of the commits made here. */
  readonly identity: Identity;

  treeOf(commit: string): Promise<string>;
  listFiles(tree: string): Promise<TreeEntry[]>;
  /** Follows symlinks inside the tree. Undefined for anything but a file of at most 10 MB. */
  readFile(tree: string, path: string): Promise<Buffer | undefined>;
  /** `readFile` for many paths in one go, by path. Use it wherever the paths are a change's. */
  readFiles(tree: string, paths: readonly string[]): Promise<Map<string, Buffer>>;
  /** The newest non-merge commits' subjects, newest first. */
  subjects(commit: string, count: number): Promise<string[]>;

  /** By id, in one go. A blob that is missing or larger than `maxBytes` is left out. */
  readBlobs(ids: readonly string[], maxBytes: number): Promise<Map<string, Buffer>>;
  /** The newest non-merge commits with the paths that each changed, newest first. */
  recentCommits(commit: string, count: number): Promise<{ subject: string; paths: string[] }[]>;

  changes(from: string, to: string): Promise<FileChange[]>;
  /** The paths of `changes`, at a third of the cost. */
  changedPaths(from: string, to: string): Promise<string[]>;
  /** New paths by old, as git pairs them. A file that is now in two places has not just moved. */
  renames(from: string, to: string): Promise<Map<string, string>>;
  inspect(from: string, to: string): Promise<InspectedChange[]>;
  /** A unified diff. With `binary`, one that `git apply` takes. */
  diff(from: string, to: string, options?: { binary?: boolean }): Promise<string>;

  /** The tree `base`, with exactly `paths` as they are (or are not) in `source`. */
  pick(base: string, source: string, paths: readonly string[]): Promise<string>;
  commit(tree: string, parents: readonly string[], message: string): Promise<string>;

  /** Undefined when the two share no history. */
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** Git's automatic merge. Conflicted files hold conflict markers in the resulting tree. */
  merge(ours: string, theirs: string): Promise<{ tree: string; conflicts: string[] }>;
  /** The change from `base` to `changed`, applied to `onto`: a cherry-pick between trees. */
  replay(
    base: string,
    changed: string,
    onto: string,
  ): Promise<{ tree: string; conflicts: string[] }>;

  /** A self-contained pack of what the tree or commit `tip` has and the `known` ones lack. */
  exportPack(tip: string, known: readonly string[]): Promise<Buffer>;
  importPack(pack: Buffer): Promise<void>;

  /** Only adds commits. Pushing a commit that the branch already has at its tip succeeds. */
  push(remote: Remote, commit: string, branch: string, options?: PushOptions): Promise<PushResult>;
}

export interface RunOptions extends Pick<CommandRequest, "args" | "onOutput"> {
  timeoutMs: number;
  signal?: AbortSignal;
  /** For set-up only. */
  network?: boolean;
  /** With `kept`, later commands start from what this one stored in them. The default is `fresh`. */
  services?: "none" | "fresh" | "kept";
}

export type Snapshot =
  | {
      ok: true;
      tree: string;
      /** What `tree` adds to the checkout's previous snapshot. Absent when nothing changed. */
      pack?: Buffer;
    }
  /** `message` names the paths at fault, for the model. The previous snapshot still stands. */
  | { ok: false; message: string };

/** Dependencies that outlive a run. A repository sees only its own entries. */
export interface CacheEntry {
  /** Everything that decides what set-up installs. */
  key: string;
  /** What is kept of the checkout, besides `HOME`. */
  paths: readonly string[];
}

/** What a checkout can copy its dependencies from: another checkout, or an entry of the cache. */
export interface Donor {
  dispose(): Promise<void>;
}

/** A working directory that the sandbox owns. Host git never opens it. */
export interface Checkout extends Donor {
  readonly files: ConfinedFiles;
  /** Its folder, as commands see it. */
  readonly root: string;

  /** Runs a bash line at the checkout's root. `HOME` and `/tmp` last as long as the checkout. */
  run(command: string, options: RunOptions): Promise<CommandResult>;
  /** Ripgrep, inside the sandbox: `path:line:text` lines, sorted by path. At most 1,000. */
  search(
    query: string,
    path: string | undefined,
    options: RunOptions,
  ): Promise<{ ok: true; lines: string[]; truncated?: boolean } | { ok: false; message: string }>;

  /**
   * Records the files as a tree, as `git add` would, and imports it into the history. Ignored files
   * and copied dependencies are left out, except the `forced` files. With `paths`, only those are
   * looked at again.
   */
  snapshot(paths?: readonly string[], forced?: readonly string[]): Promise<Snapshot>;
  /** What the last snapshot left out below `paths`. A folder that it lacks whole ends in "/". */
  unrecorded(paths: readonly string[]): Promise<string[]>;
  /** Makes the files (or only `paths`) match `tree`, deleting those that it lacks. */
  restore(tree: string, paths?: readonly string[]): Promise<void>;
  /** Shows the checkout's own git that `commit` is now HEAD. Files stay as they are. */
  moveHead(commit: string): Promise<void>;

  /** Replaces `HOME` and `paths` with the donor's. Snapshots leave those paths out from then on. */
  takeDependencies(donor: Donor, paths: readonly string[]): Promise<CommandResult>;
  /** Only for a checkout in which nothing but a trusted commit's set-up has run. */
  saveToCache(entry: CacheEntry): Promise<void>;
  /** After false, the checkout may hold a part of the entry, and set-up must run in full. */
  restoreFromCache(entry: CacheEntry): Promise<boolean>;
}

/** Measurements that outlive a workspace. Any of them may be gone, and must then be made again. */
export interface Measurements {
  /** This run's own, or else one that a run of the same repository has shared. */
  read(key: string): Promise<string | undefined>;
  /** Share only what nothing but a trusted commit's code has had a hand in. */
  write(key: string, text: string, options: { shared: boolean }): Promise<void>;
}

/** Everything that one run has on disk. */
export interface Workspace extends Pick<Sandbox, "publishable"> {
  readonly history: History;
  /** Whether its commands run in a sandbox. */
  readonly confined: boolean;
  readonly measurements: Measurements;

  /**
   * Updates the mirror with one ref of the remote (`refs/heads/main`, `HEAD`) and keeps that commit
   * for as long as this workspace lives. Undefined when the remote has no such ref.
   */
  fetch(remote: Remote, ref: string): Promise<string | undefined>;
  /** Makes sure that the mirror has this commit. False when the remote no longer has it either. */
  ensureCommit(remote: Remote, commit: string): Promise<boolean>;
  /** Those of a fetched commit that its checkouts leave empty. */
  missingSubmodules(commit: string): Promise<MissingSubmodule[]>;

  /**
   * A new checkout of `commit`. With `dependenciesFrom`, it gets its own copy of that checkout's
   * `HOME` and of every file there that git does not track: all that set-up left behind. Its
   * commands get the given equipment, or else that checkout's.
   */
  checkout(
    commit: string,
    options?: { dependenciesFrom?: Donor } & Partial<Equipment>,
  ): Promise<Checkout>;
  /**
   * Stands in for a checkout of `commit` with the entry restored, where nothing needs to run in
   * it. Undefined when the cache lacks the entry.
   */
  cachedDonor(
    commit: string,
    entry: CacheEntry,
    toolchains: readonly Toolchain[],
    env?: Variables,
    services?: readonly Service[],
  ): Promise<Donor | undefined>;
  /**
   * A second history on the same mirror, with its checkouts. Neither side can read the objects that
   * the other adds. They share donors, and end together.
   */
  apart(): Promise<Pick<Workspace, "history" | "checkout">>;
  /** The operator's installations of a tool: the default one first, then the newest. */
  toolchains(tool: string): Promise<Toolchain[]>;

  dispose(): Promise<void>;
}
