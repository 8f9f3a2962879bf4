// What a run knows of its independent tests: those of an author who never saw the change.
import { z } from "zod";

const keptTestSchema = z.object({
  name: z.string(),
  /** It passes on the base, and guards what must stay. Any other test fails there. */
  guard: z.boolean(),
});
export type KeptTest = z.infer<typeof keptTestSchema>;

/** What the base showed of a tester's tests. */
export const selectionSchema = z.object({
  kept: z.array(keptTestSchema),
  /** Those that were skipped, that vary, or that fail for a fault of their own. */
  dropped: z.array(z.string()),
  /** Some need code that the base lacks, so only the head can name them. */
  needsNewCode: z.boolean(),
});
export type Selection = z.infer<typeof selectionSchema>;

export const suiteSchema = selectionSchema.extend({
  check: z.string(),
  /** The tester's words. Nobody has checked them. */
  summary: z.string().optional(),
  files: z.array(z.object({ path: z.string(), attachment: z.string() })),
});
export type Suite = z.infer<typeof suiteSchema>;

/** A kept test, as it ran with the change. */
export const opinionSchema = keptTestSchema.extend({
  /** What it printed as it failed. Absent if it agrees. */
  objection: z.string().optional(),
});
export type Opinion = z.infer<typeof opinionSchema>;

export const independentResultSchema = z.object({
  /** Empty when there is a `lack`. */
  tests: z.array(opinionSchema),
  /** Why no test was run on the change, as a sentence. */
  lack: z.string().optional(),
  summary: z.string().optional(),
  /** What the fixer replied when it was shown the tests that it failed. */
  answer: z.string().optional(),
});
export type IndependentResult = z.infer<typeof independentResultSchema>;

export function disagreements(result: Pick<IndependentResult, "tests"> | undefined): Opinion[] {
  return result?.tests.filter(({ objection }) => objection !== undefined) ?? [];
}
