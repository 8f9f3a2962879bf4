import type { FileChange, InspectedChange } from "../core/change.js";
import type { CommandResult } from "../sandbox/sandbox.js";
import type { Toolchain, ToolName } from "../sandbox/toolchains.js";
import type { ConfinedFiles } from "./files.js";

/** A clone URL or a local path. The token reaches git through its environment only. */
export interface Remote {
  url: string;
  token?: string;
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

export type PushResult =
  | { ok: true }
  | {
      ok: false;
      /** `moved`: not a fast-forward. `workflows`: the App may not touch workflow files. */
      reason: "moved" | "workflows" | "rules" | "denied" | "unreachable";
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
  /** The newest non-merge commits' subjects, newest first. */
  subjects(commit: string, count: number): Promise<string[]>;

  /** By id, in one go. A blob that is missing or larger than `maxBytes` is left out. */
  readBlobs(ids: readonly string[], maxBytes: number): Promise<Map<string, Buffer>>;
  /** The newest non-merge commits with the paths that each changed, newest first. */
  recentCommits(commit: string, count: number): Promise<{ subject: string; paths: string[] }[]>;

  changes(from: string, to: string): Promise<FileChange[]>;
  /** The paths of `changes`, at a third of the cost. */
  changedPaths(from: string, to: string): Promise<string[]>;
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

  /** Never forces. Pushing a commit that the branch already has at its tip succeeds. */
  push(remote: Remote, commit: string, branch: string): Promise<PushResult>;
}

export interface RunOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** For set-up only. */
  network?: boolean;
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
   * Records the files as a tree, and imports it into the history. Ignored files and copied
   * dependencies are left out. With `paths`, only those are looked at again.
   */
  snapshot(paths?: readonly string[]): Promise<Snapshot>;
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

/** Everything that one run has on disk. */
export interface Workspace {
  readonly history: History;

  /**
   * Updates the mirror with one ref of the remote (`refs/heads/main`, `HEAD`) and keeps that commit
   * for as long as this workspace lives. Undefined when the remote has no such ref.
   */
  fetch(remote: Remote, ref: string): Promise<string | undefined>;
  /** Makes sure that the mirror has this commit. False when the remote no longer has it either. */
  ensureCommit(remote: Remote, commit: string): Promise<boolean>;

  /**
   * A new checkout of `commit`. With `dependenciesFrom`, it gets its own copy of that checkout's
   * `HOME` and of every file there that git does not track: all that set-up left behind. Its
   * commands get `toolchains`, or else that checkout's.
   */
  checkout(
    commit: string,
    options?: { dependenciesFrom?: Donor; toolchains?: readonly Toolchain[] },
  ): Promise<Checkout>;
  /**
   * Stands in for a checkout of `commit` with the entry restored, where nothing needs to run in
   * it. Undefined when the cache lacks the entry.
   */
  cachedDonor(
    commit: string,
    entry: CacheEntry,
    toolchains: readonly Toolchain[],
  ): Promise<Donor | undefined>;
  /** The operator's installations of a tool: the default one first, then the newest. */
  toolchains(tool: ToolName): Promise<Toolchain[]>;

  dispose(): Promise<void>;
}
