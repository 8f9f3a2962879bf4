/** What an ecosystem's command lines mean. A line is a step's words, without leading variables. */
export interface CommandLines {
  /** Lines that call a test runner, once a launcher and a tool folder are taken off. */
  runners: RegExp[];
  /** Starts of lines that only find the program that follows. */
  launchers: RegExp[];
  /** Starts of paths to installed programs. */
  toolFolders: RegExp[];
  /** Lines that run the project's own test script. */
  testScripts: RegExp[];
  /** Lines that only prepare the shell for a runner. */
  preparations: RegExp[];

  /** Variables that put another program, or more code, in the runner's place. */
  redirectingVariables: RegExp[];
  /** Arguments that carry code or a command of their own. */
  codeArguments: RegExp[];
  /** Lines that run code of their own, whatever else they say. */
  codeLines: RegExp[];

  /** Assignments for the shell, under which runs of one command on two trees can be compared. */
  proofVariables: string[];
  /** Files, from a package's folder, that decide what the matching commands do. */
  definingFiles: { path: string; commands: RegExp }[];
  scripts: ScriptFormat[];
}

export type Scripts = Record<string, string>;

/** A kind of file that gives names to command lines. */
export interface ScriptFormat {
  fileName: string;
  /** Undefined when the file is absent or broken. */
  read(file: Buffer | undefined): Scripts | undefined;
  /** The file with these scripts in place of its own. */
  write(file: Buffer | undefined, scripts: Scripts): Buffer;
  /** The scripts that a command may run: those that it names, their hooks, and so on down. */
  reachedBy(command: string, scripts: Scripts): Set<string>;
  /** If the step does nothing but run a script: that and its hooks, in the order they run. */
  calledBy(step: string): string[];
  /** Steps after which a script's text does in a plain shell what it does as a script. */
  scene: string[];
}
