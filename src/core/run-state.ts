import {
  addUserText,
  beginConversation,
  type Conversation,
  describeMessage,
  foldConversation,
} from "./conversation.js";
import type { InboxMessage, RunEvent, Start } from "./events.js";
import type { CommandRecord, Evidence } from "./evidence.js";
import { foldLessonUse, type LessonRecord } from "./lesson.js";
import type { McpListing } from "./mcp.js";
import type { ModelReply } from "./model.js";
import {
  type Ending,
  type FeedbackAnswer,
  type Outcome,
  type ReviewRequest,
  type Spending,
  warningsOf,
} from "./outcome.js";
import type { Commit, CommitPlan, Plan } from "./plan.js";
import { type Reproduction, withReproduction } from "./reproduction.js";
import { type SignedIds, withSignedIds } from "./signed-ids.js";
import { feedbackCriteria, type Task } from "./task.js";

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

  /** The last snapshot of the agent's checkout. */
  tree: string;
  /** Why the checkout's files are newer than that snapshot, if they are. */
  unsaved?: string;
  /** The checkout after the build and before the agent: differences in it are not the agent's. */
  builtTree?: string;
  /** Attachments that rebuild the run's git objects, in order. */
  packs: string[];
  /** The open worktree branch. */
  attempt?: { name: string; base: string };
  mcp?: McpListing[];
  plan?: Plan;
  commitPlan?: CommitPlan;
  commits: Commit[];
  answers: Map<string, FeedbackAnswer>;
  notes: { kind: string; summary: string }[];
  lessons?: LessonRecord;

  /** What people have said to the run. */
  messages: InboxMessage[];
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
  /** The gate's refusals since a person last spoke. */
  refusals: string[];
  outcome?: Outcome;
  signed?: SignedIds;
  pushed?: { commit: string; branch: string };
}

/** Undefined until the run has started. */
export function foldEvents(events: readonly RunEvent[]): RunState | undefined {
  const [first, ...rest] = events;
  if (first?.type !== "run_started") return undefined;

  const state: RunState = {
    agent: first.agent,
    task: first.task,
    start: first.start,
    last: first,
    spent: {
      steps: 0,
      inputTokens: 0,
      outputTokens: 0,
      cachedTokens: 0,
      usd: 0,
      unpricedSteps: 0,
      estimatedSteps: 0,
      activeMs: 0,
    },
    account: "",
    tree: first.start.tree,
    packs: first.pack ? [first.pack] : [],
    commits: [],
    answers: new Map(),
    notes: [],
    messages: [],
    approved: new Set(),
    rejected: new Set(),
    approvedWarnings: new Set(),
    reproductions: [],
    baseline: new Map(),
    refusals: [],
  };

  for (const event of rest) foldEvent(state, event);
  return state;
}

/** Changes `state` in place, so that a step costs the same however long the run is. */
export function foldEvent(state: RunState, event: RunEvent): void {
  if (event.attempt === state.last.attempt && !state.waiting) {
    state.spent.activeMs += Math.max(0, Date.parse(event.at) - Date.parse(state.last.at));
  }
  state.last = event;

  if (event.type === "model_replied") spend(state.spent, event.reply);
  if (event.agent !== state.agent) return;

  if (state.conversation) foldConversation(state.conversation, event);
  if ("pack" in event && event.pack) state.packs.push(event.pack);

  switch (event.type) {
    case "conversation_started":
      state.conversation = beginConversation(event, state.conversation);
      break;
    case "message_received":
      foldMessage(state, event.message);
      break;
    case "model_replied":
      if (event.reply.calls.length === 0 && event.reply.text.trim())
        state.account = event.reply.text;
      break;
    case "checkout_built":
      state.builtTree = event.tree;
      break;
    case "reproduction_tried":
      state.reproductions.push(event.reproduction);
      state.task = withReproduction(state.task, event.reproduction);
      break;
    case "snapshot_taken":
      state.tree = event.tree;
      state.unsaved = undefined;
      break;
    case "snapshot_refused":
      state.unsaved = event.message;
      break;
    case "attempt_opened":
      state.attempt = { name: event.name, base: event.base };
      break;
    case "attempt_closed":
      state.attempt = undefined;
      break;
    case "mcp_listed":
      state.mcp = event.servers;
      break;
    case "plan_recorded":
      state.plan = event.plan;
      state.evidence = undefined;
      break;
    case "commit_planned":
      state.commitPlan = event.plan;
      break;
    case "committed":
      state.commits.push(event.commit);
      state.commitPlan = undefined;
      break;
    case "feedback_answered":
      state.answers.set(event.answer.id, event.answer);
      break;
    case "review_requested":
      state.waiting = { ...event.request, seq: event.seq, at: event.at };
      break;
    case "memory_used":
      state.lessons = foldLessonUse(state.lessons, event.what);
      break;
    case "noted":
      state.notes.push({ kind: event.kind, summary: event.summary });
      break;
    case "baseline_measured":
      state.baseline.set(event.record.command, event.record);
      break;
    case "verification_finished":
      state.evidence = event.evidence;
      break;
    case "gate_refused":
      state.refusals.push(event.reason);
      break;
    case "work_finished":
      state.outcome = event.outcome;
      break;
    case "replayed":
      foldReplay(state, event);
      break;
    case "commits_signed":
      state.signed = event.ids;
      break;
    case "pushed":
      if (state.signed?.[headOf(state).sha] === event.commit) {
        Object.assign(state, withSignedIds(state, state.signed));
      }
      state.pushed = { commit: event.commit, branch: event.branch };
      break;
  }
}

function spend(spent: Spending, { usage, costUsd }: ModelReply): void {
  spent.steps += 1;
  spent.inputTokens += usage.inputTokens;
  spent.outputTokens += usage.outputTokens;
  spent.cachedTokens += usage.cachedTokens;
  spent.usd += costUsd ?? 0;
  if (costUsd === undefined) spent.unpricedSteps += 1;
  if (usage.estimated) spent.estimatedSteps += 1;
}

function foldMessage(state: RunState, message: InboxMessage): void {
  const { waiting, task } = state;
  state.messages.push(message);

  // Any message ends the wait, but only an approval of what is being shown approves it.
  state.waiting = undefined;
  if (waiting) foldDecision(state, waiting, message);
  if (message.kind === "approve" && (!waiting || waiting.final)) return;

  state.approvedEnding = undefined;
  const feedback = message.feedback ?? [];
  const added = feedbackCriteria(feedback, currentCriteria(state));
  state.task = {
    ...task,
    feedback: [...task.feedback, ...feedback],
    criteria: [...task.criteria, ...added],
  };
  state.refusals = [];
  if (!state.conversation) return;

  addUserText(state.conversation, describeMessage(message));
  state.conversation.turns = [];
}

function foldDecision(state: RunState, shown: ReviewRequest, { kind }: InboxMessage): void {
  const { subject } = shown;
  if (!subject) return;

  if (kind === "approve") {
    state.approved.add(subject);
    state.rejected.delete(subject);
    state.approvedEnding = shown.ending;
    for (const warning of warningsOf(shown)) state.approvedWarnings.add(warning);
  } else if (kind === "reject") {
    state.rejected.add(subject);
    state.approved.delete(subject);
  }
}

function foldReplay(state: RunState, event: RunEvent & { type: "replayed" }): void {
  state.start = event.start;
  state.commits = [...event.commits];
  state.tree = headOf(state).tree;
  // Older packs build on the old start, which a force-push may have removed for good.
  state.packs = event.pack ? [event.pack] : [];
  state.builtTree = undefined;
  state.attempt = undefined;
  state.commitPlan = undefined;
  state.baseline = new Map();
  state.evidence = undefined;
  state.outcome = undefined;
  state.approvedEnding = undefined;
  state.signed = undefined;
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

export function lastMessageId(state: RunState | undefined): number {
  return state?.messages.at(-1)?.id ?? 0;
}
