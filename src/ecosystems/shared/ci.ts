import type { Reason } from "../../domain/ci-step.js";

/** A command that says whether the project is well. */
export interface CheckReading {
  kind: "check";
  /** Equal for all commands that do the same work, whatever their options. */
  suite: string;
  /** Its options that bring in other code or further checks, which a plain run of the suite lacks. */
  extras?: string;
  /** `command` runs only the tests that `extras` add. */
  isAddition?: boolean;
  /** Nothing shows that it works offline, with what set-up installs. */
  mayNeedMore?: boolean;
  /** By its name, it makes files. */
  generates?: boolean;
  /** How Forge calls it, where that differs: in a form that changes no file, or without a launcher. */
  command?: string;
  /** It would change files or need network, if it were called as the project wrote it. */
  unsafeAsWritten?: boolean;
  /** It works only after the lines before it. */
  dependent?: boolean;
  /** What set-up must run for it. */
  install?: string[];
  dryRun?: DryRun;
}

/** How to tell whether a check's program works at all. */
export interface DryRun {
  /** Runs it on empty files, in an empty folder. */
  script: string;
  /** What it prints when it crashes, and never for a fault that it finds. */
  crash: RegExp;
}

/** A name for other commands, such as a script or a target. */
export interface WrapperReading {
  kind: "wrapper";
  name: string;
  script: string;
  /** How it is called. Absent when only its lines can run. */
  command?: string;
  /** Why it is never run. */
  barred?: Reason;
  /** What runs one of its lines alone, if the package provides its programs. */
  launcher?: string;
  install?: string[];
}

export type Reading =
  | CheckReading
  | WrapperReading
  /** Set-up or the build does this. */
  | { kind: "preparation"; isBuild?: boolean }
  | { kind: "left"; reason: Reason };

/** The command behind one of pre-commit's hooks. */
export interface HookCommand {
  /** Without the hook's arguments. */
  line: string;
  /** The kinds of file that it is given, in pre-commit's words. */
  types: string[];
  /** Given a folder, it finds those files itself. */
  walks?: boolean;
  /** What set-up runs for its `additional_dependencies`. */
  install?(dependencies: readonly string[]): string[];
}

/** A workflow's call of an action, with the inputs that are written out. */
export interface ActionCall {
  uses: string;
  inputs: Readonly<Record<string, string>>;
}

/** What a package makes of the project's CI. */
export interface CiReader {
  /** Undefined for a program of another ecosystem. `from` leads from the package to the call. */
  read(words: readonly string[], from?: string): Reading | undefined;
  /** Calls that count even if no workflow makes them, each with the file that defines it. */
  usual: { source: string; script: string }[];
  /** By the hook's id. */
  hooks: Readonly<Record<string, HookCommand>>;
  /** The script that does what an action does, given the action's name and inputs. */
  action(name: string, inputs: Readonly<Record<string, string>>): string | undefined;
  /** If the call installs a dependency in a certain version, what set-up runs to have it too. */
  pinnedBy?(words: readonly string[]): string[];
  /** `NAME=value` texts that steer its installer. A workflow's are right only on its own runner. */
  installerVariables: RegExp[];
}

export const READS_NOTHING: CiReader = {
  read: () => undefined,
  usual: [],
  hooks: {},
  action: () => undefined,
  installerVariables: [],
};

/** The suite of a package's tests, and the start of the name of any further one. */
export const TESTS = "tests";

/** Stands between a suite's name and the files to which a command limits it. */
export const PART = " of ";

/** Whether the suite has run, as a whole or for folders that hold all of its files. */
export function isCovered(suite: string, done: ReadonlySet<string>): boolean {
  const [name, files] = suite.split(PART);

  return [...done].some((other) => {
    const [otherName, folders] = other.split(PART);
    if (otherName !== name || folders === undefined) return otherName === name;

    const isHeld = (file: string): boolean =>
      folders.split(" ").some((it) => `${file}/`.startsWith(it.replace(/\/?$/, "/")));
    return !!files?.split(" ").every(isHeld);
  });
}

export const PREPARATION: Reading = { kind: "preparation" };

export function left(reason: Reason): Reading {
  return { kind: "left", reason };
}

/** The value of an option, written with a space or with `=`. */
export function optionIn(words: readonly string[], ...names: string[]): string | undefined {
  const at = words.findIndex((word) => names.includes(word.split("=")[0] ?? ""));
  const word = words[at];
  return word?.includes("=") ? word.slice(word.indexOf("=") + 1) : word && words[at + 1];
}
