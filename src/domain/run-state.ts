import type { Conversation } from "./conversation.js";
import type { InboxMessage, RunEvent, Start } from "./events.js";
import type { CommandRecord, Evidence } from "./evidence.js";
import type { ImageRecord } from "./images.js";
import type { LessonRecord } from "./lesson.js";
import type { McpListing } from "./mcp.js";
import type { Ending, FeedbackAnswer, Outcome, ReviewRequest, Spending } from "./outcome.js";
import type { Commit, CommitPlan, Plan } from "./plan.js";
import type { Reproduction } from "./reproduction.js";
import type { SignedIds } from "./signed-ids.js";
import type { Task } from "./task.js";
import type { TesterRecord } from "./tester-record.js";

/** All that is known about a run: the fold of its log. */
export interface RunState {
  /** Whose events these are. Those of other agents count only towards `spent`. */
  agent: string;
  task: Task;
  start: Start;
  last: Pick<RunEvent, "seq" | "at" | "attempt">;
  spent: Spending;
  conversation?: Conversation;
  /** The text of the last reply that asked to finish. */
  account: string;
  /** Those before it, since a person last spoke. The first describes the work. */
  earlierAccounts: string[];

  /** The last snapshot of the agent's checkout. */
  tree: string;
  /** Why the checkout's files are newer than that snapshot, if they are. */
  unsaved?: string;
  /** Files that the agent wrote, and that snapshots passed over. */
  leftOut: Set<string>;
  /** The agents that began since this one's last reply, and whose edits it does not have. */
  unmerged: Set<string>;
  /** The checkout after the build and before the agent: differences in it are not the agent's. */
  builtTree?: string;
  /** Attachments that rebuild the run's git objects, in order. */
  packs: string[];
  /** Attachments that hold the whole output of its calls. */
  outputs: Set<string>;
  /** The one that is open. `base` is the tree to go back to. */
  worktreeBranch?: { name: string; base: string };
  mcp?: McpListing[];
  plan?: Plan;
  commitPlan?: CommitPlan;
  commits: Commit[];
  answers: Map<string, FeedbackAnswer>;
  notes: { kind: string; summary: string }[];
  lessons?: LessonRecord;

  /** What people have said to the run. */
  messages: InboxMessage[];
  /** Those in the task and in the messages. */
  images: ImageRecord[];
  /** Whether the model's last reply was made without them. */
  withoutImages?: boolean;
  waiting?: ReviewRequest & { seq: number; at: string };
  /** Plan digests and tree ids that a person approved. */
  approved: Set<string>;
  /** Those that a person rejected, and has not approved since. */
  rejected: Set<string>;
  /** The warnings about weakened checks that stood above an approved diff. */
  approvedWarnings: Set<string>;
  /** The ending of a final diff that was approved, while nothing else has happened since. */
  approvedEnding?: Ending;

  reproductions: Reproduction[];
  baseline: Map<string, CommandRecord>;
  evidence?: Evidence;
  tester?: TesterRecord;
  /** The gate's refusals since a person last spoke. */
  refusals: string[];
  /** The model's first account after each kind of refusal. */
  rebuttals: Map<string, string>;
  outcome?: Outcome;
  signed?: SignedIds;
  pushed?: { commit: string; branch: string };
}

/** The newest commit, and the tree that uncommitted changes are measured from. */
export function headOf({ commits, start }: RunState): { sha: string; tree: string } {
  return commits.at(-1) ?? { sha: start.commit, tree: start.tree };
}

/** The plan's criteria, and any that joined the task after the plan was made. */
export function currentCriteria({ plan, task }: RunState): Task["criteria"] {
  const planned = plan?.criteria ?? [];
  return [...planned, ...task.criteria.filter(({ id }) => !planned.some((it) => it.id === id))];
}

/** The model's description of its work, followed by what it answered to each objection. */
export function wholeAccount({ earlierAccounts, account }: RunState): string {
  const replies = [...new Set([...earlierAccounts, account].map((text) => text.trim()))];
  const isRepeated = (text: string): boolean =>
    replies.some((it) => it !== text && it.includes(text));

  return replies.filter((text) => !isRepeated(text)).join("\n\n");
}

export function lastMessageId(state: RunState | undefined): number {
  return state?.messages.at(-1)?.id ?? 0;
}
