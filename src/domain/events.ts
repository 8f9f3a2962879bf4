import { z } from "zod";
import { commandRecordSchema, evidenceSchema } from "./evidence.js";
import { imageRecordSchema } from "./images.js";
import { opinionSchema, suiteSchema } from "./independent.js";
import { lessonUseSchema } from "./lesson.js";
import { mcpListingSchema } from "./mcp.js";
import { modelReplySchema, toolSpecSchema } from "./model.js";
import {
  feedbackAnswerSchema,
  outcomeSchema,
  reviewRequestSchema,
  spendingSchema,
} from "./outcome.js";
import { commitPlanSchema, commitSchema, planSchema } from "./plan.js";
import { reproductionSchema } from "./reproduction.js";
import { feedbackItemSchema, taskSchema } from "./task.js";
import { toolResultSchema } from "./tool-result.js";
import {
  upgradeOutcome,
  upgradePlan,
  upgradeResult,
  upgradeRisks,
  upgradeTask,
} from "./upgrade.js";

const EVENT_VERSION = 2;

export const inboxMessageSchema = z.object({
  id: z.number(),
  kind: z.enum(["instruction", "approve", "reject", "answer"]),
  author: z.string(),
  text: z.string(),
  /** Review feedback that arrived with an instruction, and joins the task. */
  feedback: z.array(feedbackItemSchema).optional(),
});
export type InboxMessage = z.infer<typeof inboxMessageSchema>;

/** Where the work begins. */
export const startSchema = z.object({
  commit: z.string(),
  /** What Forge's own changes are judged against: the commit's tree, or the merge's result. */
  tree: z.string(),
  /** The commit that the repository's instructions are read from. */
  rulesCommit: z.string(),
  /** Where the branch already holds work of Forge's: the last commit before any of it. */
  beforeForge: z.string().optional(),
  /** A commit that is being merged in. It is the second parent of the run's first commit. */
  merge: z.object({ commit: z.string(), conflicts: z.array(z.string()) }).optional(),
});
export type Start = z.infer<typeof startSchema>;

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** The name of the attachment that holds the git objects which an event adds. */
const pack = z.string().optional();
const durationMs = z.number();

const bodySchema = z.discriminatedUnion("type", [
  event("run_started", { task: taskSchema, start: startSchema, pack }),
  event("setup_started", { commands: z.array(z.string()) }),
  event("setup_finished", { commands: z.array(commandRecordSchema) }),
  /** The project's build has run in the agent's checkout, and left this tree. */
  event("checkout_built", { tree: z.string() }),
  event("reproduction_tried", { reproduction: reproductionSchema }),

  /** Begins the conversation, or begins it afresh. The three fields never change within one. */
  event("conversation_started", {
    system: z.string(),
    tools: z.array(toolSpecSchema),
    text: z.string(),
  }),
  event("mcp_listed", { servers: z.array(mcpListingSchema) }),
  /** A folder's AGENTS.md joins the conversation. */
  event("instructions_shown", { path: z.string(), text: z.string() }),
  /** An image that people's texts name was stored, or passed over. */
  event("image_fetched", { image: imageRecordSchema }),
  event("user_message", { text: z.string() }),
  event("message_received", { message: inboxMessageSchema }),
  /** The request is the conversation so far, so only its length is stored. */
  event("model_requested", { model: z.string(), messages: z.number() }),
  event("model_retried", { reason: z.string(), waitMs: z.number() }),
  event("model_replied", { reply: modelReplySchema, durationMs }),
  event("model_failed", { kind: z.string(), message: z.string(), durationMs }),

  event("tool_started", { callId: z.string(), name: z.string(), arguments: z.string() }),
  event("tool_finished", {
    callId: z.string(),
    name: z.string(),
    result: toolResultSchema,
    durationMs,
  }),
  event("snapshot_taken", { tree: z.string(), pack }),
  event("snapshot_refused", { message: z.string() }),
  /** The agent wrote these, and snapshots pass over them. */
  event("files_left_out", { paths: z.array(z.string()) }),
  /** A subagent's edits have been brought into its parent's files. */
  event("child_merged", { child: z.string() }),
  /** Until it is closed, snapshots are the attempt's. `base` is the tree to go back to. */
  event("attempt_opened", { name: z.string(), base: z.string() }),
  event("attempt_closed", { adopted: z.boolean() }),
  event("plan_recorded", { plan: planSchema }),
  event("commit_planned", { plan: commitPlanSchema }),
  /** `diff` names the attachment that shows all of the run's commits so far, for reading. */
  event("committed", { commit: commitSchema, pack, diff: z.string().optional() }),
  event("feedback_answered", { answer: feedbackAnswerSchema }),
  event("review_requested", { request: reviewRequestSchema }),
  event("memory_used", { what: lessonUseSchema }),
  event("noted", { kind: z.string(), summary: z.string() }),

  event("verification_started", { commit: z.string() }),
  event("baseline_measured", { record: commandRecordSchema }),
  event("verification_finished", { evidence: evidenceSchema }),
  /** With the tests that Forge kept, or with the reason why there are none. */
  event("tester_finished", {
    suite: suiteSchema.optional(),
    lack: z.string().optional(),
    spent: spendingSchema.optional(),
  }),
  event("independent_tests_run", { tree: z.string(), tests: z.array(opinionSchema) }),
  event("gate_refused", {
    reason: z.enum([
      "uncommitted",
      "merge",
      "feedback",
      "checks",
      "rewritten",
      "unproven",
      "unexplained",
      "disagreement",
    ]),
  }),
  event("work_finished", { outcome: outcomeSchema }),
  /** A person had the work go on after it had ended. It goes on from these commits. */
  event("work_reopened", { commits: z.array(commitSchema) }),
  /** The commits were moved onto a new start, and must be verified again. */
  event("replayed", { start: startSchema, commits: z.array(commitSchema), pack }),

  /** GitHub has made signed twins of the commits. They replace them once they are pushed. */
  event("commits_signed", { ids: z.record(z.string(), z.string()) }),
  event("pushed", { commit: z.string(), branch: z.string(), pack }),
  event("published", { url: z.string() }),
  /** The work could not be pushed. `patch` names the attachment that holds it. */
  event("patch_saved", { patch: z.string() }),
]);
export type RunEventBody = z.infer<typeof bodySchema>;

const envelopeSchema = z.object({
  /** The version that wrote it. */
  version: z.literal([1, EVENT_VERSION]),
  /** The position in the run's log, from 1. */
  seq: z.number(),
  /** ISO 8601. */
  at: z.string(),
  /** Which start of the run wrote it: 1, then one more after each crash or wait. */
  attempt: z.number(),
  /** "main", or a child's name. A child's events read as a run of their own. */
  agent: z.string(),
});

const storedEventSchema = z.intersection(envelopeSchema, bodySchema);
export type RunEvent = z.infer<typeof storedEventSchema>;

/** Every reader of a log parses with this, and so sees only today's form. */
export const runEventSchema = storedEventSchema.overwrite(upgradeEvent);

function upgradeEvent(event: RunEvent): RunEvent {
  if (event.version === EVENT_VERSION) return event;

  switch (event.type) {
    case "run_started":
      return { ...event, task: upgradeTask(event.task) };
    case "plan_recorded":
      return { ...event, plan: upgradePlan(event.plan) };
    case "commit_planned":
      return { ...event, plan: upgradeRisks(event.plan) };
    case "committed":
      return { ...event, commit: upgradeRisks(event.commit) };
    case "replayed":
      return { ...event, commits: event.commits.map(upgradeRisks) };
    case "tool_finished":
      return { ...event, result: upgradeResult(event.result) };
    case "work_finished":
      return { ...event, outcome: upgradeOutcome(event.outcome) };
    default:
      return event;
  }
}

/** Puts a body in its envelope. Every implementation of the log uses this. */
export function stampEvent(
  body: RunEventBody & { agent?: string },
  seq: number,
  attempt: number,
): RunEvent {
  const at = new Date().toISOString();
  return { version: EVENT_VERSION, seq, at, attempt, agent: "main", ...body };
}
