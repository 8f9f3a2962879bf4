import type { HomeLayout } from "./tooling.js";

/** One installed version of a language's tools. */
export interface Toolchain {
  tool: string;
  /** In semver's form. A Rust nightly is `1.90.0-nightly`. */
  version: string;
  /** The real path of the folder that holds `bin`. Absent for what is on every command's PATH. */
  root?: string;
}

/** A host directory or file that a command may see. */
export interface Mount {
  source: string;
  /** Where it appears inside. Never below another mount. */
  target: string;
  writable: boolean;
}

export interface CommandRequest {
  /** A bash script. Untrusted values belong in `args`, which it reads as `"$1"`, `"$@"`. */
  script: string;
  args?: readonly string[];
  mounts: readonly Mount[];
  /** As the command sees it: see `Sandbox.locate`. */
  cwd: string;
  /** Added to a minimal environment. Nothing is inherited from Forge's own. */
  env?: Readonly<Record<string, string>>;
  /** Mounted read-only, and ahead of the system's programs on the PATH. */
  toolchains?: readonly Toolchain[];
  /** Folders, as the command sees them, that come first on the PATH. */
  programs?: readonly string[];
  /** Reach the operator's package registries, and nothing else. Off by default. */
  network?: boolean;
  /** Starts servers, with none of `env`. This and the next two need bubblewrap. */
  prelude?: string;
  /** For programs that refuse root, or a user with no name. Files are reached as before. */
  asNobody?: boolean;
  /** More names for the sandbox's own loopback. */
  hostNames?: readonly string[];
  input?: Buffer;
  timeoutMs: number;
  signal?: AbortSignal;
  /**
   * Collect standard output apart, as bytes, in `stdout`. A command that writes more than this is
   * ended with `too_much_output`.
   */
  stdoutLimit?: number;
  /** Hears all of `output` as it arrives, before any cut. The command waits while it lags. */
  onOutput?(chunk: Buffer): void;
}

export type Confinement = Pick<Sandbox, "kind" | "locate" | "run">;

export interface CommandResult {
  ending: "exited" | "timed_out" | "aborted" | "too_much_output";
  /** Null unless the command exited by itself. */
  exitCode: number | null;
  /**
   * Standard output and error in the order written (only error with `stdoutLimit`). Of a very
   * long output, the start and the end are kept, with a line that says how much is missing.
   */
  output: string;
  /** Empty without `stdoutLimit`. */
  stdout: Buffer;
  /** Hosts that the command asked for and the allow-list refused. */
  refusedHosts: string[];
  durationMs: number;
}

/** Runs commands confined. When `run` returns, no process that the command started is alive. */
export interface Sandbox {
  readonly kind: "bubblewrap" | "none";
  /** Settings that package managers read only from files, by their path below `HOME`. */
  readonly homeFiles: Readonly<Record<string, string>>;
  readonly homeLayout: HomeLayout;
  /** The operator's installations of a tool: the default one first, then the newest. */
  toolchains(tool: string): Promise<Toolchain[]>;
  /**
   * A lockfile that a command wrote, without the placeholders for private registries' paths.
   * Undefined if that would take a path which the `committed` one does not have.
   */
  publishable(lockfile: string, committed: string): string | undefined;
  /** The path at which a command finds a mount: its target, or its source with no sandbox. */
  locate(mount: Mount): string;
  run(request: CommandRequest): Promise<CommandResult>;
}
