import { z } from "zod";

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

export const checkResultSchema = z.object({
  /**
   * `original`: a check that the change redefines, run as the start commit defined it.
   * `step`: a part of an `&&` chain, run alone because the chain already fails.
   */
  role: z.enum(["build", "check", "original", "step", "criterion"]),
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

/** What one command shows about the criteria that name it as their check. */
export const proofSchema = z.object({
  criteria: z.array(z.string()),
  verdict: z.enum([
    "proven",
    "new_code",
    "passes_either_way",
    "failing",
    "inconclusive",
    "not_checked",
  ]),
  /** Why it is inconclusive or was not checked, in Forge's words. */
  reason: z.string().optional(),
  /** The tests that fail without the change and pass with it. */
  tests: z.array(z.string()),
  /** On the base, with only the change's tests. */
  before: commandRecordSchema.optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** A way in which the change makes the tests or checks ask for less. */
export const weakeningSchema = z.object({
  kind: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  message: z.string(),
  /** The task itself asks for it. */
  expected: z.boolean(),
  /** The model's. Nobody has checked it. */
  reason: z.string().optional(),
});
export type StatedWeakening = z.infer<typeof weakeningSchema>;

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
   * start commit. `unchecked`: the project has no checks. Only the first is a pass.
   */
  verdict: z.enum(["verified", "no_new_failures", "unchecked", "failing"]),
  results: z.array(checkResultSchema),
  /** Changes to what the checks' commands mean, such as an edited `test` script. */
  redefinitions: z.array(z.string()),
  proofs: z.array(proofSchema).optional(),
  /** Tests of the base that the change edits or deletes, and that fail against the new code. */
  brokenBaseTests: z.array(z.string()).optional(),
  hunks: hunksSchema.optional(),
  /** The parts of the proof that were left out, each with its reason. */
  skipped: z.array(z.string()).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Whether the change is shown to work: old failures aside, all that Forge ran passed. */
export function isVerified(evidence: Evidence | undefined): boolean {
  if (evidence?.verdict !== "no_new_failures") return evidence?.verdict === "verified";

  // A criterion's check is the model's choice, so one of the project's own must pass.
  const checks = evidence.results.filter(({ role }) => role === "check");
  return checks.some(({ verdict }) => verdict === "passed") && !hasFailingCriterion(evidence);
}

export function hasFailingCriterion(evidence: Evidence): boolean {
  return evidence.results.some(({ criteria, verdict }) => criteria.length && verdict !== "passed");
}

export function proofOf(evidence: Evidence | undefined, criterion: string): Proof | undefined {
  return evidence?.proofs?.find(({ criteria }) => criteria.includes(criterion));
}
