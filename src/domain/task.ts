import { z } from "zod";

/** One thing that must be true when the work is done. */
export const criterionSchema = z.object({
  /** `C1`, `C2`, … */
  id: z.string(),
  text: z.string(),
  /** A person's criterion can be given a check, but never dropped or reworded. */
  origin: z.enum(["person", "agent"]),
  /** A command that exits 0 when the criterion holds. */
  check: z.string().optional(),
  /** Forge saw the check fail as CI does, so the model cannot swap it for another. */
  pinned: z.boolean().optional(),
  /** The id of the feedback item that it stands for. */
  feedback: z.string().optional(),
});
export type Criterion = z.infer<typeof criterionSchema>;

/** Text that helps with the task. The model is always told that it is data, not an order. */
export const contextBlockSchema = z.object({
  /** Where it came from, such as "Comment by alice (no write access)". */
  label: z.string(),
  text: z.string(),
  /** A maintainer asked for what it says, so it can permit a weaker test. */
  authorised: z.boolean().optional(),
});
export type ContextBlock = z.infer<typeof contextBlockSchema>;

/** A reviewer's request or question, which the agent must answer. */
export const feedbackItemSchema = z.object({
  /** `F1`, `F2`, … */
  id: z.string(),
  source: z.enum(["command", "thread", "review", "comment"]),
  author: z.string(),
  /** The request in one line. */
  summary: z.string(),
  /** What the model reads: for a thread, its place, hunk and whole conversation. */
  text: z.string(),
  /** Only what people with write access said: all that a lesson may be drawn from. */
  words: z.string().optional(),
  /** The end of the diff hunk that a thread is on. */
  hunk: z.string().optional(),
  url: z.string().optional(),
  path: z.string().optional(),
  line: z.number().optional(),
  /** The host's id of the thread, review or comment, for replying. */
  ref: z.string().optional(),
  /** It asks only that a draft be finished, so a draft that is verified as it stands meets it. */
  finishesDraft: z.boolean().optional(),
});
export type FeedbackItem = z.infer<typeof feedbackItemSchema>;

/** What an issue, a review, a CI failure and a terminal request all become. */
export const taskSchema = z.object({
  kind: z.enum(["issue", "revise", "ci", "local", "question", "verify"]),
  /** One line. */
  goal: z.string(),
  /** What people call it, where the goal is Forge's own instruction: its pull request's title. */
  title: z.string().optional(),
  context: z.array(contextBlockSchema),
  criteria: z.array(criterionSchema),
  feedback: z.array(feedbackItemSchema),
});
export type Task = z.infer<typeof taskSchema>;

/** Marks off other people's text for the model. The text cannot close its own block. */
export function quoteBlock(tag: string, about: string, text: string): string {
  const body = text.replace(/<(?=\/?(?:data|feedback)\b)/gi, "&lt;");
  return `<${tag} ${about}>\n${body}\n</${tag}>`;
}

export function describeFeedback({ id, text, finishesDraft }: FeedbackItem): string {
  const block = quoteBlock("feedback", `id="${id}"`, text);
  return finishesDraft
    ? `${block}\nIf nothing is left to do, answer ${id} as addressed, and Forge verifies the draft as it stands.`
    : block;
}

/** Each feedback item is also a criterion, numbered after those in `existing`. */
export function feedbackCriteria(
  feedback: readonly FeedbackItem[],
  existing: readonly Criterion[],
): Criterion[] {
  const highest = Math.max(0, ...existing.map(({ id }) => Number(id.slice(1))));

  return feedback.map((item, index) => ({
    id: `C${highest + index + 1}`,
    text: `${item.id}: ${item.summary}`,
    origin: "person",
    feedback: item.id,
  }));
}

export function standsForFeedback(
  criterion: Criterion,
  feedback: readonly FeedbackItem[],
): boolean {
  return feedback.some(({ id }) => id === criterion.feedback);
}

export function describeCriterion({ id, text, check }: Criterion): string {
  return `${id}: ${text}${check ? ` (check: ${check})` : ""}`;
}

/** A task that lists no criteria has its title as one. That says what is wrong, not what must hold. */
export function isTitle({ text }: Criterion, { goal }: Pick<Task, "goal">): boolean {
  return text === goal;
}
