import { type Conversation, describeMessage } from "../domain/conversation.js";
import { currentCriteria, type RunState } from "../domain/run-state.js";
import {
  describeCriterion,
  describeFeedback,
  isTitle,
  quoteBlock,
  type Task,
} from "../domain/task.js";
import { clip, keepEnds } from "../text/truncate.js";
import { lines, paragraphs, titledList } from "../text/words.js";
import { journalOf } from "./journal.js";

const RECENT_CALLS = 8;

export interface Surroundings {
  /** The commands that the gate will run. */
  checks: readonly string[];
  /** An outline of the repository's files. */
  layout: string;
  /** Facts that Forge adds, such as an approval that is required. */
  remarks: readonly string[];
  /** What the task has changed so far. */
  diff: string;
  contextTokens: number;
}

/** The first message of a conversation: the task and, after a restart, how far the work has got. */
export function briefing(state: RunState, surroundings: Surroundings): string {
  const { task, start } = state;
  const { checks, layout, remarks, contextTokens } = surroundings;

  return paragraphs(
    `# Task\n\n${task.goal}`,
    // At about four characters a token, the context takes at most a quarter of the window.
    ...contextBlocks(task, contextTokens),
    task.feedback.length > 0 && "Answer each of these with respond_to_feedback:",
    ...task.feedback.map(describeFeedback),
    titledList("Acceptance criteria:", currentCriteria(state).map(describeCriterion)),
    task.criteria.slice(0, 1).some((first) => isTitle(first, task)) &&
      "C1 stands for the whole task: its check must pass once that is solved.",
    titledList(
      "The base branch has been merged in. Resolve these conflicts; your first commit completes the merge:",
      start.merge?.conflicts ?? [],
    ),
    titledList("The project's checks (dependencies are installed):", checks) ||
      "No checks were found for this project, so give each criterion a check that runs the code.",
    ...remarks,
    quoteBlock("data", 'about="Files"', layout),
    state.conversation && progress(state, state.conversation, surroundings),
  );
}

/** Short blocks stay whole, and the long ones share what is left of `room`. */
export function contextBlocks({ context }: Task, room: number): string[] {
  const lengths = context.map(({ text }) => text.length).sort((a, b) => a - b);
  let left = room;
  let limit = room;

  for (const [index, length] of lengths.entries()) {
    limit = Math.floor(left / (lengths.length - index));
    if (length > limit) break;
    left -= length;
  }

  return context.map(({ label, text }) =>
    quoteBlock("data", `about=${JSON.stringify(label)}`, keepEnds(text, Math.max(limit, 500))),
  );
}

/** What a fresh conversation is told of the ones before it. */
export function progress(
  state: RunState,
  earlier: Conversation,
  { diff, contextTokens }: Pick<Surroundings, "diff" | "contextTokens">,
): string {
  const room = Math.floor(contextTokens / 4);

  const calls = earlier.messages
    .flatMap((message) => (message.role === "assistant" ? message.reply.calls : []))
    .slice(-RECENT_CALLS)
    .map((call) => clip(`${call.name} ${call.arguments}`, 200));
  const shownAgain = new Set(earlier.instructions.values());
  const unread = earlier.messages
    .slice(earlier.messages.findLastIndex(({ role }) => role === "assistant") + 1)
    .map((message) => (message.role === "assistant" ? "" : message.text))
    .filter((text) => !shownAgain.has(text));

  return paragraphs(
    "# Progress\n\nThe conversation grew too long and begins afresh here. Your files are as you left them.",
    ...state.messages.map((message) => describeMessage({ ...message, feedback: [] })),
    keepEnds(titledList("Journal:", journalOf(state)), room),
    state.worktreeBranch &&
      `You are working in "${state.worktreeBranch.name}". Leave it with finish_worktree_branch.`,
    diff && quoteBlock("data", 'about="Your changes so far"', keepEnds(diff, room)),
    titledList("Your last calls:", calls),
    quoteBlock("data", 'about="What came back last"', keepEnds(lines(...unread), room)),
  );
}
