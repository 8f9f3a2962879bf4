import { z } from "zod";
import { fileChangeSchema } from "./change.js";
import {
  commandRecordSchema,
  evidenceSchema,
  findingSchema,
  hasFailingCriterion,
} from "./evidence.js";
import { independentResultSchema } from "./independent.js";
import { lessonRecordSchema } from "./lesson.js";
import { commitSchema, planSchema } from "./plan.js";
import { criterionSchema } from "./task.js";

/** Each `detail` is a sentence for a person. */
const lastingEndingSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("changed") }),
  z.object({ kind: z.literal("unchanged") }),
  z.object({
    kind: z.literal("stopped"),
    reason: z.enum([
      "budget",
      "repeating",
      "malformed",
      "gate",
      "context",
      "requested",
      "rejected",
    ]),
    detail: z.string(),
  }),
  z.object({
    kind: z.literal("failed"),
    reason: z.enum(["setup", "model"]),
    detail: z.string(),
    log: commandRecordSchema.optional(),
  }),
]);

/** What a run shows to a person before it waits. */
export const reviewRequestSchema = z.object({
  stage: z.enum(["plan", "diff", "commit", "question"]),
  summary: z.string(),
  /** What an approval covers: a plan's digest or a tree id. Absent for a question. */
  subject: z.string().optional(),
  diff: z.string().optional(),
  /** How the diff alters the checks that judge it. */
  redefinitions: z.array(z.string()).optional(),
  weakenings: z.array(findingSchema).optional(),
  /** The work is finished, so an approval publishes it without another word to the model. */
  final: z.boolean(),
  /** For a final request, how the run ends once it is approved. */
  ending: lastingEndingSchema.optional(),
});
export type ReviewRequest = z.infer<typeof reviewRequestSchema>;

export const feedbackAnswerSchema = z.object({
  id: z.string(),
  outcome: z.enum(["addressed", "declined", "question"]),
  reply: z.string(),
});
export type FeedbackAnswer = z.infer<typeof feedbackAnswerSchema>;

/** Why the work ended, or rests. */
export const endingSchema = z.discriminatedUnion("kind", [
  ...lastingEndingSchema.options,
  z.object({ kind: z.literal("waiting"), request: reviewRequestSchema }),
]);
export type Ending = z.infer<typeof endingSchema>;

export const spendingSchema = z.object({
  steps: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  /** Of the replies whose price is known. */
  usd: z.number(),
  unpricedSteps: z.number(),
  /** Steps whose token counts are guesses. */
  estimatedSteps: z.number(),
  /** Time spent working: not queued, waiting or crashed. */
  activeMs: z.number(),
});
export type Spending = z.infer<typeof spendingSchema>;

export const NOTHING_SPENT: Readonly<Spending> = {
  steps: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
  usd: 0,
  unpricedSteps: 0,
  estimatedSteps: 0,
  activeMs: 0,
};

/**
 * Commits that differ from the start, and what Forge measured of them. A draft that was verified as
 * it stood has none.
 */
export const workSchema = z.object({
  /** The tree that `changes` are measured from. */
  base: z.string(),
  head: z.string(),
  commits: z.array(commitSchema),
  changes: z.array(fileChangeSchema),
  evidence: evidenceSchema.optional(),
  weakenings: z.array(findingSchema).optional(),
});
export type Work = z.infer<typeof workSchema>;

export const outcomeSchema = z.object({
  ending: endingSchema,
  /** Present whenever there are commits that may leave the run, however it ended. */
  work: workSchema.optional(),
  /** There are commits, but a person rejected them or has not approved them. They go in the patch. */
  withheld: z.boolean().optional(),
  /** The files whose uncommitted changes go in the patch. */
  uncommitted: z.array(z.string()).optional(),
  plan: planSchema.optional(),
  criteria: z.array(criterionSchema),
  answers: z.array(feedbackAnswerSchema),
  /** The model's last words. Nobody has checked them. */
  account: z.string(),
  /** Forge's own remarks, such as submodules that it did not fetch. */
  notes: z.array(z.string()),
  lessons: lessonRecordSchema.optional(),
  /** Present for work that had a tester. Its `spent` is a part of the run's. */
  independent: independentResultSchema.extend({ spent: spendingSchema.optional() }).optional(),
  model: z.string(),
  spent: spendingSchema,
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** Whether the work is finished and fit for review. Any other work is a draft. */
export function isReady({ ending, work }: Outcome): boolean {
  return ending.kind === "changed" && !!work?.evidence && !hasFailingCriterion(work.evidence);
}

/** Whether the run made changes that `work` lacks, and that only a patch keeps. */
export function needsPatch({ withheld, uncommitted }: Outcome): boolean {
  return !!withheld || !!uncommitted?.length;
}

export function warningsOf({ redefinitions = [], weakenings = [] }: ReviewRequest): string[] {
  return [...redefinitions, ...weakenings.map(({ message }) => message)];
}
