import { z } from "zod";
import { repositorySchema } from "../../domain/repository.js";
import { taskSchema } from "../../domain/task.js";
import { upgradeTask } from "../../domain/upgrade.js";
import { repositoryConfigSchema } from "../../project/config.js";
import type { Run } from "../../store/queries/runs.js";
import { triggerSchema } from "../intake/trigger.js";
import { repairSchema } from "./repair.js";

/** When a person asked, so that what else they say can be told to be earlier or later. */
const askedSchema = z.object({
  at: z.string(),
  /** For a comment on the issue or pull request itself. */
  commentId: z.string().optional(),
  /** For a label: how many comments the issue had. */
  comments: z.number().optional(),
  /** Forge's label was there, so taking it off withdraws the request. */
  labelled: z.boolean(),
});
export type Asked = z.infer<typeof askedSchema>;

/** What a verification is of. */
const verifiedSchema = z.object({
  head: z.string(),
  fork: z.boolean(),
  /** `verify: all` began it, so it gives way to runs. */
  unasked: z.boolean(),
  /** Unasked, and of an outsider's code: it counts towards its author's limit. */
  limited: z.boolean(),
});
export type Verified = z.infer<typeof verifiedSchema>;

/** What a person authorised. It is stored with the run, and later edits on GitHub cannot change it. */
export const runRequestSchema = z.object({
  /** The delivery that asked. The run's comments are keyed by it. */
  deliveryId: z.string(),
  trigger: triggerSchema,
  repository: repositorySchema,
  config: repositoryConfigSchema,
  task: taskSchema.overwrite(upgradeTask),
  /** The branch that the pull request targets. */
  base: z.string(),
  /** The ids of the comments and reviews whose text is in the task. */
  covered: z.array(z.string()),
  asked: askedSchema.optional(),
  /** The last attempt before a person had the run go on with `/forge retry`. */
  retriedAfter: z.number().optional(),
  /** For a run of the kind "ci". */
  repair: repairSchema.optional(),
  /** For a run of the kind "verify". */
  verifies: verifiedSchema.optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export function requestOf(run: Run): RunRequest {
  return runRequestSchema.parse(run.request);
}

/**
 * What became of a finished run. `unpublished`: the work is done, but could not be pushed or
 * reported, and a retry goes on from there. The last three are a verification's.
 */
export type RunResult =
  | "published"
  | "draft"
  | "unchanged"
  | "stopped"
  | "failed"
  | "unpublished"
  | "verified"
  | "checks_fail"
  | "needs_person";

const WITH_VERDICT: readonly RunResult[] = ["published", "verified", "checks_fail", "needs_person"];

/** Whether it has ended, and left a verdict on its pull request. */
export function hasVerdict({ result }: Pick<Run, "result">): boolean {
  return WITH_VERDICT.some((it) => it === result);
}
