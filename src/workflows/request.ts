import { z } from "zod";
import { repositoryConfigSchema } from "../config/repository.js";
import { repositorySchema } from "../core/repository.js";
import { taskSchema } from "../core/task.js";
import { repairSchema } from "../intake/ci/task.js";
import { triggerSchema } from "../intake/trigger.js";
import type { Run } from "../store/runs.js";

/** What a person authorised. It is stored with the run, and later edits on GitHub cannot change it. */
export const runRequestSchema = z.object({
  /** The delivery that asked. The run's comments are keyed by it. */
  deliveryId: z.string(),
  trigger: triggerSchema,
  repository: repositorySchema,
  config: repositoryConfigSchema,
  task: taskSchema,
  /** The branch that the pull request targets. */
  base: z.string(),
  /** The ids of the comments and reviews whose text is in the task. */
  covered: z.array(z.string()),
  /** For a task of the kind "ci". */
  repair: repairSchema.optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export function requestOf(run: Run): RunRequest {
  return runRequestSchema.parse(run.request);
}

/**
 * What became of a finished run. `unpublished`: the work is done, but could not be pushed or
 * reported, and a retry goes on from there.
 */
export type RunResult = "published" | "draft" | "unchanged" | "stopped" | "failed" | "unpublished";
