import { z } from "zod";
import { criterionSchema } from "./task.js";

/** What the agent means to change, and how each criterion will be checked. */
export const planSchema = z.object({
  summary: z.string(),
  edits: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** The task's criteria, followed by the agent's own. */
  criteria: z.array(criterionSchema),
  risks: z.array(z.string()),
});
export type Plan = z.infer<typeof planSchema>;

/** Something that a review of the changes noticed. `message` says what to do about it. */
export const concernSchema = z.object({
  /** A stable name such as `secret`, `protected_path` or `outside_plan`. */
  kind: z.string(),
  message: z.string(),
  path: z.string().optional(),
  /** For reviewers: the message without its advice to the model. */
  seen: z.string().optional(),
});
export type Concern = z.infer<typeof concernSchema>;

export function riskWords(seen: string, advice: string): Pick<Concern, "seen" | "message"> {
  return { seen, message: `${seen} ${advice}` };
}

/** The answer of `plan_commit`. It holds only for the snapshot that it was made from. */
export const commitPlanSchema = z.object({
  verdict: z.enum(["ready", "review", "blocked"]),
  /** The message as it will be committed. */
  message: z.string(),
  /** The snapshot's tree id. */
  tree: z.string(),
  include: z.array(z.string()),
  leaveOut: z.array(z.object({ path: z.string(), reason: z.string() })),
  risks: z.array(concernSchema),
  blockers: z.array(concernSchema),
});
export type CommitPlan = z.infer<typeof commitPlanSchema>;

/** A commit that Forge made. */
export const commitSchema = z.object({
  sha: z.string(),
  tree: z.string(),
  message: z.string(),
  paths: z.array(z.string()),
  risks: z.array(concernSchema),
  /** The model's reason for committing despite the risks. */
  acceptedBecause: z.string().optional(),
});
export type Commit = z.infer<typeof commitSchema>;
