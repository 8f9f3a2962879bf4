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
});
export type CommandRecord = z.infer<typeof commandRecordSchema>;

export const checkResultSchema = z.object({
  /** `original`: a check that the change redefines, run as the start commit defined it. */
  role: z.enum(["build", "check", "original", "criterion"]),
  /** The criteria that name this command as their check. */
  criteria: z.array(z.string()),
  after: commandRecordSchema,
  /** The same command at the start commit. It is run only to explain a failure. */
  before: commandRecordSchema.optional(),
  verdict: z.enum(["passed", "failed", "already_failing"]),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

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
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Whether the change is shown to work: old failures aside, all that Forge ran passed. */
export function isVerified(evidence: Evidence | undefined): boolean {
  if (evidence?.verdict !== "no_new_failures") return evidence?.verdict === "verified";

  const tests = evidence.results.filter(({ role }) => role !== "build");
  return tests.some(({ verdict }) => verdict === "passed") && !hasFailingCriterion(evidence);
}

export function hasFailingCriterion(evidence: Evidence): boolean {
  return evidence.results.some(({ criteria, verdict }) => criteria.length && verdict !== "passed");
}
