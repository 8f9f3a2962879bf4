// How each event of the log changes a run's state.
import {
  addUserText,
  beginConversation,
  describeMessage,
  foldConversation,
} from "./conversation.js";
import type { InboxMessage, RunEvent } from "./events.js";
import { foldLessonUse } from "./lesson.js";
import type { ModelReply } from "./model.js";
import { NOTHING_SPENT, type ReviewRequest, type Spending, warningsOf } from "./outcome.js";
import type { Commit } from "./plan.js";
import { withReproduction } from "./reproduction.js";
import { currentCriteria, headOf, type RunState } from "./run-state.js";
import { withSignedIds } from "./signed-ids.js";
import { feedbackCriteria } from "./task.js";
import { foldTester } from "./tester-record.js";

/** Undefined until the run has started. */
export function foldEvents(events: readonly RunEvent[]): RunState | undefined {
  const [first, ...rest] = events;
  if (first?.type !== "run_started") return undefined;

  const state: RunState = {
    agent: first.agent,
    task: first.task,
    start: first.start,
    last: first,
    spent: { ...NOTHING_SPENT },
    account: "",
    earlierAccounts: [],
    tree: first.start.tree,
    leftOut: new Set(),
    unmerged: new Set(),
    packs: first.pack ? [first.pack] : [],
    outputs: new Set(),
    commits: [],
    answers: new Map(),
    notes: [],
    messages: [],
    images: [],
    approved: new Set(),
    rejected: new Set(),
    approvedWarnings: new Set(),
    reproductions: [],
    baseline: new Map(),
    refusals: [],
    rebuttals: new Map(),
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
  if (event.type === "run_started") state.unmerged.add(event.agent);
  if (event.agent !== state.agent) return;

  if (state.conversation) foldConversation(state.conversation, event);
  if ("pack" in event && event.pack) state.packs.push(event.pack);
  state.tester = foldTester(state.tester, event);

  switch (event.type) {
    case "conversation_started":
      state.conversation = beginConversation(event, state.conversation);
      break;
    case "message_received":
      foldMessage(state, event.message);
      break;
    case "image_fetched":
      state.images.push(event.image);
      break;
    case "model_replied":
      state.unmerged.clear();
      state.withoutImages = event.reply.withoutImages;
      if (event.reply.calls.length === 0) giveAccount(state, event.reply.text);
      break;
    case "tool_finished":
      if (event.result.output) state.outputs.add(event.result.output);
      // It describes the work, also if the model has more to read, and answers only that.
      if (event.result.account) state.earlierAccounts.push(event.result.account);
      giveAccount(state, event.result.account ?? "");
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
    case "files_left_out":
      for (const path of event.paths) state.leftOut.add(path);
      break;
    case "child_merged":
      state.unmerged.delete(event.child);
      break;
    case "attempt_opened":
      state.worktreeBranch = { name: event.name, base: event.base };
      break;
    case "attempt_closed":
      state.worktreeBranch = undefined;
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
      state.rebuttals.delete(event.reason);
      state.earlierAccounts.push(state.account);
      break;
    case "work_finished":
      state.outcome = event.outcome;
      break;
    case "work_reopened":
      foldReopening(state, event.commits);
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

function giveAccount(state: RunState, text: string): void {
  if (!text.trim()) return;
  state.account = text;

  const refusal = state.refusals.at(-1);
  if (refusal && !state.rebuttals.has(refusal)) state.rebuttals.set(refusal, text.trim());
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
  state.earlierAccounts = [];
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
  state.worktreeBranch = undefined;
  state.commitPlan = undefined;
  state.baseline = new Map();
  state.evidence = undefined;
  state.outcome = undefined;
  state.approvedEnding = undefined;
  state.signed = undefined;
}

function foldReopening(state: RunState, commits: readonly Commit[]): void {
  state.commits = [...commits];
  state.evidence = undefined;
  state.outcome = undefined;
  state.approvedEnding = undefined;
  state.signed = undefined;
  state.pushed = undefined;
}
