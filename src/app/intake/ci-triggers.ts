import { z } from "zod";
import { repositorySchema } from "../../domain/repository.js";

/** Something changed in a commit's CI. It names no pull request, and the state is read anew. */
export const ciHintSchema = z.object({
  type: z.literal("ci_hint"),
  repository: repositorySchema,
  sha: z.string(),
  /** Only a failure is a reason to begin watching. */
  failed: z.boolean(),
  /** The slug of the App whose check it is. */
  app: z.string().optional(),
  /** Someone pressed "Re-run". GitHub tells only the App whose check it is. */
  rerequested: z.boolean().optional(),
  /** Who pressed it. */
  sender: z.string().optional(),
});
export type CiHint = z.infer<typeof ciHintSchema>;

const onPull = { repository: repositorySchema, number: z.number(), sender: z.string() };

export const pullLabelledSchema = z.object({
  type: z.literal("pull_labelled"),
  ...onPull,
  label: z.string(),
});
export type PullLabelled = z.infer<typeof pullLabelledSchema>;

/** Forge's reminder to itself to look at a watched commit. `sender` is whom the watch is for. */
export const ciLookSchema = z.object({
  type: z.literal("ci_look"),
  ...onPull,
  sha: z.string(),
  /** A look is void once the watch has moved on to a later turn. */
  turn: z.number(),
});
export type CiLook = z.infer<typeof ciLookSchema>;
