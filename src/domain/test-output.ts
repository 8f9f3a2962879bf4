export interface TestResult {
  /** The same for one test in every run: no timing, ordinal or absolute path. */
  id: string;
  status: "passed" | "failed" | "skipped";
  path?: string;
  line?: number;
  /** The first source file of the program that holds the test, where `id` does not tell them apart. */
  binary?: string;
}

/** One mention of a test in a runner's list. Two tests of one name have a row each. */
export interface TestRow extends TestResult {
  runner: string;
}

/** How far the tests have got. */
export interface TestProgress {
  passed: number;
  /** The last test to start, of those that have not ended. Only some runners tell. */
  running?: string;
  /** The last test to end. */
  last?: string;
}

export type FailureKind =
  | "syntax"
  | "missing_dependency"
  /** The code uses a name or a module of the project that does not exist (yet). */
  | "missing_code"
  | "assertion"
  | "type"
  | "lint"
  | "timeout"
  | "missing_command"
  | "other";

/** One thing that went wrong, with the few lines of output that explain it. */
export interface Diagnostic {
  kind: FailureKind;
  message: string;
  path?: string;
  line?: number;
  excerpt: string;
  /** The id of the failing test that this explains. */
  test?: string;
}

/** What a command's output says, as far as Forge recognises the tools that wrote it. */
export interface TestOutput {
  /** The names that the runners' parsers go by. */
  runners: string[];
  /** Tests that a runner named. A file that failed to load or compile is a diagnostic, not a test. */
  tests: TestResult[];
  /** From the runners' own summaries. Many runners count passing tests without naming them. */
  totals?: { passed: number; failed: number; skipped: number };
  /** Test files or packages that could not be loaded or compiled, so that their tests never ran. */
  unloadable: string[];
  diagnostics: Diagnostic[];

  /** `tests` in the order of the output, before those of one name were merged. */
  rows: TestRow[];
  /** `totals`, by runner. */
  counted: Record<string, Record<TestResult["status"], number>>;
  /** Runners that announced tests, and never gave their closing summary. */
  unfinished: string[];
  /** There were more tests than can be held. */
  overflowed: boolean;
}
