import { z } from "zod";
import { stepNotRunSchema } from "./ci-step.js";

/** One command that Forge itself ran. */
export const commandRecordSchema = z.object({
  command: z.string(),
  status: z.enum(["passed", "failed", "timed_out"]),
  exitCode: z.number().nullable(),
  durationMs: z.number(),
  /** Redacted, and cut to the parts most likely to explain the result. */
  output: z.string(),
  /** The tests that a recognised runner named as failing. */
  failingTests: z.array(z.string()),
  /** Test files or packages that could not be loaded or compiled. */
  unloadable: z.array(z.string()).optional(),
  /** Present when a runner was recognised. */
  totals: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).optional(),
  /** What went wrong, by kind, each with the lines that explain it. */
  diagnostics: z
    .array(z.object({ kind: z.string(), message: z.string(), excerpt: z.string() }))
    .optional(),
});
export type CommandRecord = z.infer<typeof commandRecordSchema>;

/** The kind of the diagnostic that says how far the tests had got when time ran out. */
export const PROGRESS = "progress";

/** "timed out", and in which test if that is known. It holds the repository's own text. */
export function timedOutWords({ diagnostics }: CommandRecord): string {
  const progress = diagnostics?.find(({ kind }) => kind === PROGRESS);
  return progress ? `timed out (${progress.message})` : "timed out";
}

export const checkResultSchema = z.object({
  /**
   * `original`: a check that the change redefines, run as the start commit defined it.
   * `step`: a part of an `&&` chain, run alone because the chain already fails.
   * `added`: a command of a package that the change gives its first checks.
   */
  role: z.enum(["build", "check", "original", "step", "added", "criterion"]),
  /** The criteria that name this command as their check. */
  criteria: z.array(z.string()),
  after: commandRecordSchema,
  /** The same command before Forge's first commit. It is run only to explain a failure. */
  before: commandRecordSchema.optional(),
  verdict: z.enum(["passed", "failed", "already_failing"]),
  /** It showed a new failure once, and not when it was run again. */
  flaky: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** The change or its author chose the command. It must pass, and the base says nothing of it. */
export function isAuthors({ role }: Pick<CheckResult, "role">): boolean {
  return role === "criterion" || role === "added";
}

/** What one command shows about the criteria that name it as their check. */
export const proofSchema = z.object({
  criteria: z.array(z.string()),
  verdict: z.enum([
    "proven",
    "new_code",
    /** Tests that the base already had pass on both sides. Neither a miss nor a proof. */
    "still_holds",
    /** No test could show it, as for documentation. Neither a miss nor a proof. */
    "nothing_to_test",
    "passes_either_way",
    "failing",
    "inconclusive",
    "not_checked",
  ]),
  /** Why it is inconclusive or was not checked, in Forge's words. */
  reason: z.string().optional(),
  /** The time for proof ended before this one did. */
  outOfTime: z.boolean().optional(),
  /** The tests that fail without the change and pass with it. */
  tests: z.array(z.string()),
  /** On the base, with only the change's tests. */
  before: commandRecordSchema.optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** What a test that the change adds or alters shows. */
const changedTestSchema = z.object({
  name: z.string(),
  path: z.string().optional(),
  verdict: z.enum(["proven", "new_code", "passes_either_way", "inconclusive"]),
  /** Why it is inconclusive, in Forge's words. */
  reason: z.string().optional(),
});
export type ChangedTest = z.infer<typeof changedTestSchema>;

/** Something that the checks' verdict does not show, such as a test that asks for less. */
export const findingSchema = z.object({
  /** One of the guard's kinds, or `lost_test`, `rewritten_by_check` or `base_test_fails`. */
  kind: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  /** It quotes the repository, so it is untrusted text. */
  message: z.string(),
  /** Worth knowing, and no alarm. */
  remark: z.boolean().optional(),
  /** The task itself asks for it. */
  expected: z.boolean(),
  /** The model's. Nobody has checked it, and evidence never holds one. */
  reason: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

const hunksSchema = z.object({
  tried: z.number(),
  /** Hunks that can be undone without any test failing. Lines are those of the changed file. */
  unnoticed: z.array(z.object({ path: z.string(), line: z.number(), lines: z.number() })),
});
export type HunkCoverage = z.infer<typeof hunksSchema>;

/** What Forge ran in a fresh checkout of `commit`. Nothing here comes from the model. */
export const evidenceSchema = z.object({
  commit: z.string(),
  /**
   * `verified`: every check passed. `no_new_failures`: those that failed fail the same way at the
   * start commit. `unchecked`: the project has no checks. `not_verified`: nothing is known to
   * fail, but Forge could not see enough, for `reasons`.
   */
  verdict: z.enum(["verified", "no_new_failures", "unchecked", "not_verified", "failing"]),
  /** Why it is `not_verified`, a sentence each. They may quote commands, paths and tests' names. */
  reasons: z.array(z.string()).optional(),
  /** Whether the change alters product code, beyond its comments and layout. */
  productChanged: z.boolean().optional(),
  results: z.array(checkResultSchema),
  /** Changes to what the checks' commands mean, such as an edited `test` script. */
  redefinitions: z.array(z.string()),
  proofs: z.array(proofSchema).optional(),
  /** Only for a caller that asks for them. */
  changedTests: z.array(changedTestSchema).optional(),
  findings: z.array(findingSchema).optional(),
  /** In a later round: the alarms that hold for the work of all rounds together. */
  overAllRounds: z.array(findingSchema.pick({ kind: true, path: true })).optional(),
  /** Tests of the base that the change edits or deletes, and that fail against the new code. */
  brokenBaseTests: z.array(z.string()).optional(),
  /** The runs in which they failed. */
  failedBaseRuns: z.array(commandRecordSchema).optional(),
  hunks: hunksSchema.optional(),
  /** The parts of the proof that were left out, each with its reason. */
  skipped: z.array(z.string()).optional(),
  /** What the project's CI does beyond these checks. */
  stepsNotRun: z.array(stepNotRunSchema).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Whether the change is shown to work: old failures aside, all that Forge ran passed. */
export function isVerified(evidence: Evidence | undefined): boolean {
  if (evidence?.verdict !== "no_new_failures") return evidence?.verdict === "verified";

  // A criterion's check is the model's choice, so one of the project's own must pass.
  const checks = evidence.results.filter(({ role }) => role === "check");
  return checks.some(({ verdict }) => verdict === "passed") && !hasFailingCriterion(evidence);
}

/** Whether a person must look at it before the change can count as a success. */
export function isAlarm({ remark, expected }: Finding): boolean {
  return !remark && !expected;
}

/** Whether a later round, which `evidence` is of, has undone what an earlier one was found to do. */
export function isPutRight({ kind, path }: Finding, evidence: Evidence | undefined): boolean {
  // The guard and the ledger have their own words for one loss, so any alarm on the file counts.
  const isAboutIt = (it: Pick<Finding, "kind" | "path">): boolean =>
    it.kind === kind || !path || !it.path || it.path === path;

  return evidence?.overAllRounds?.some(isAboutIt) === false;
}

/** Its message, led by its file unless the message names that. */
export function describeFinding({ path, message }: Finding): string {
  return !path || message.includes(path) ? message : `${path}: ${message}`;
}

export type Standing = "success" | "failure" | "needs_person";

/** A run gives its own `findings`: the evidence's as it states them, and those of earlier rounds. */
export function standingOf(
  evidence: Evidence | undefined,
  findings: readonly Finding[] = evidence?.findings ?? [],
): Standing {
  if (evidence?.verdict === "failing") return "failure";

  const isAltered = !!evidence?.redefinitions.length || findings.some(isAlarm);
  return isVerified(evidence) && !isAltered ? "success" : "needs_person";
}

export function hasFailingCriterion(evidence: Evidence): boolean {
  return evidence.results.some(({ criteria, verdict }) => criteria.length && verdict !== "passed");
}

export function proofOf(evidence: Evidence | undefined, criterion: string): Proof | undefined {
  return evidence?.proofs?.find(({ criteria }) => criteria.includes(criterion));
}
