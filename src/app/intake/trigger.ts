import { z } from "zod";
import { repositorySchema } from "../../domain/repository.js";
import { ciLookSchema, pullLabelledSchema } from "./ci-triggers.js";
import { commandSchema } from "./command.js";

/** The issue as it stood in the webhook. Whatever is edited later has not been authorised. */
const frozenIssueSchema = z.object({
  title: z.string(),
  body: z.string().nullable(),
  author: z.string().nullable(),
  open: z.boolean(),
  updatedAt: z.string(),
  labels: z.array(z.string()).optional(),
  /** How many it had. */
  comments: z.number().optional(),
});
export type FrozenIssue = z.infer<typeof frozenIssueSchema>;

const common = {
  repository: repositorySchema,
  /** Of the issue or pull request. */
  number: z.number(),
  sender: z.string(),
};

const labelledSchema = z.object({
  type: z.literal("issue_labelled"),
  ...common,
  /** An issue that is opened with a label arrives as both. */
  via: z.enum(["opened", "labeled"]),
  labels: z.array(z.string()),
  issue: frozenIssueSchema,
});
export type LabelTrigger = z.infer<typeof labelledSchema>;

const commandTriggerSchema = z.object({
  type: z.literal("command"),
  ...common,
  command: commandSchema,
  comment: z.object({
    kind: z.enum(["issue_comment", "review", "review_comment"]),
    id: z.string(),
    nodeId: z.string(),
    url: z.string(),
    body: z.string(),
    createdAt: z.string().optional(),
  }),
  /** Absent on a pull request. */
  issue: frozenIssueSchema.optional(),
  /** Of a review. */
  verdict: z.enum(["approved", "changes_requested"]).optional(),
});
export type CommandTrigger = z.infer<typeof commandTriggerSchema>;

/** A person's comment or review with no `/forge` command. It may yet be meant for Forge. */
const remarkTriggerSchema = commandTriggerSchema
  .omit({ command: true })
  .extend({ type: z.literal("remark") });
export type RemarkTrigger = z.infer<typeof remarkTriggerSchema>;

/** What is kept of a webhook delivery: all that dispatch needs, and no more. */
export const triggerSchema = z.discriminatedUnion("type", [
  labelledSchema,
  commandTriggerSchema,
  remarkTriggerSchema,
  pullLabelledSchema,
  ciLookSchema,
  z.object({
    type: z.literal("operator"),
    ...common,
    runId: z.string(),
    action: z.enum(["stop", "retry"]),
  }),
  z.object({
    type: z.literal("pull_pushed"),
    ...common,
    /** The new head, if a person and no bot pushed it. */
    personsHead: z.string().optional(),
  }),
  z.object({ type: z.literal("pull_opened"), ...common }),
  /** "Re-run" on the check of a verification of this commit. */
  z.object({ type: z.literal("verify_again"), ...common, sha: z.string() }),
  z.object({ type: z.literal("label_removed"), ...common, label: z.string() }),
  z.object({ type: z.literal("closed"), ...common, pull: z.boolean(), merged: z.boolean() }),
]);
export type Trigger = z.infer<typeof triggerSchema>;
