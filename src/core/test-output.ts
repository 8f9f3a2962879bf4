export type Runner =
  | "vitest"
  | "jest"
  | "mocha"
  | "tap"
  | "node:test"
  | "pytest"
  | "unittest"
  | "go"
  | "cargo"
  | "maven";

export interface TestResult {
  /** The same for one test in every run: no timing, ordinal or absolute path. */
  id: string;
  status: "passed" | "failed" | "skipped";
  path?: string;
  line?: number;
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
  runners: Runner[];
  /** Tests that a runner named. A file that failed to load or compile is a diagnostic, not a test. */
  tests: TestResult[];
  /** From the runners' own summaries. Many runners count passing tests without naming them. */
  totals?: { passed: number; failed: number; skipped: number };
  /** Test files or packages that could not be loaded or compiled, so that their tests never ran. */
  unloadable: string[];
  diagnostics: Diagnostic[];
}
