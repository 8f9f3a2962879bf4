import {
  type Ending,
  type Outcome,
  type ReviewRequest,
  type Work,
  warningsOf,
} from "../../domain/outcome.js";
import { currentCriteria, headOf, wholeAccount } from "../../domain/run-state.js";
import { clip } from "../../text/truncate.js";
import { listSome } from "../../text/words.js";
import { makeCommit, reviewCommit } from "../capabilities/commits.js";
import { TASK_RULES } from "../policy/task-rules.js";
import { diffReview, needsApproval } from "../session/approval.js";
import { leftOutNotes } from "../session/left-out.js";
import { standingNotes } from "../session/notes.js";
import { fitForPatch } from "../session/patch.js";
import type { Session } from "../session/session.js";
import { uncommittedPaths, workTree } from "../session/snapshots.js";
import { committedWeakenings } from "../session/weakenings.js";
import { isCleanMerge } from "./clean-merge.js";
import { hasWork } from "./gate.js";

const REJECTED: Ending = {
  kind: "stopped",
  reason: "rejected",
  detail: "A maintainer rejected this diff, and the model did not change it.",
};

/** Commits what a run that ended early had not, under the same policy as any other commit. */
export async function saveUnfinishedWork(session: Session): Promise<void> {
  const { recorder, rules } = session;
  const { plan, task, tree } = recorder.state;
  if (needsApproval(session, plan)) return;

  const lead = rules.conventionalCommits ? "chore: unfinished work on" : "Unfinished work on";
  const message = clip(`${lead} "${task.goal}"`, 100);

  const all = await reviewCommit(session, tree, message);
  if (!all.ok) return;

  const blocked = new Set(all.plan.blockers.map(({ path }) => path));
  const allowed = all.plan.include.filter((path) => !blocked.has(path));
  if (allowed.length === 0) return;

  const review = blocked.size === 0 ? all : await reviewCommit(session, tree, message, allowed);
  if (!review.ok || review.plan.verdict === "blocked") return;

  await makeCommit(session, review.plan);
  await recorder.record();
}

/** How the work ended, and whether its commits must stay inside the run. */
export interface Closing {
  ending: Ending;
  withheld?: boolean;
}

/** Lets the commits go, withholds them, or asks a person about them. */
export async function release(session: Session, ending: Ending): Promise<Closing> {
  const { recorder } = session;
  if (ending.kind === "waiting" || !hasWork(recorder.state)) return { ending };

  if (await wasRejected(session)) {
    return { ending: ending.kind === "changed" ? REJECTED : ending, withheld: true };
  }

  const unapproved = await unapprovedDiff(session);
  if (!unapproved) return { ending };

  // Nothing can be verified or changed without set-up, so there is nothing to wait for.
  if (ending.kind === "failed" && ending.reason === "setup") return { ending, withheld: true };

  const request = { ...unapproved, final: true, ending };
  await recorder.record({ type: "review_requested", request });
  return { ending: { kind: "waiting", request } };
}

/** Whether there are commits, and a person has rejected them or the diff that they are a part of. */
export async function wasRejected(session: Session): Promise<boolean> {
  const { state } = session.recorder;
  if (!hasWork(state) || state.rejected.size === 0) return false;

  const trees = [headOf(state).tree, await workTree(session, state.tree)];
  return trees.some((tree) => state.rejected.has(tree));
}

/**
 * With `approval: diff`, nothing leaves the run until a person has approved that very tree. Nor
 * does work that weakens the checks, where the rules of its kind of task say so. Its
 * approval counts only if the person saw every warning, and verification can bring new ones.
 */
async function unapprovedDiff(session: Session): Promise<ReviewRequest | undefined> {
  const { state } = session.recorder;
  // It holds nothing but what a maintainer asked for by name.
  if (isCleanMerge(state)) return undefined;

  const { tree } = headOf(state);
  const approved = state.approved.has(tree);
  const required = session.config.approval === "diff" && !approved;
  if (!required && !TASK_RULES[state.task.kind].weakeningNeedsApproval) return undefined;

  const request = await diffReview(session, tree, wholeAccount(state));
  const unseen = warningsOf(request).some((it) => !approved || !state.approvedWarnings.has(it));
  return required || unseen ? request : undefined;
}

export async function outcomeOf(session: Session, { ending, withheld }: Closing): Promise<Outcome> {
  const { state } = session.recorder;

  // Also for a run that waits, since a stop can arrive before it has come to rest.
  const paths = await uncommittedPaths(session, state.tree);
  const uncommitted = await fitForPatch(session, paths);
  const left = ending.kind === "waiting" ? [] : await leftBehind(session, paths, uncommitted);

  return {
    ending,
    work: withheld ? undefined : await workOf(session, ending),
    withheld,
    uncommitted,
    plan: state.plan,
    criteria: currentCriteria(state),
    answers: [...state.answers.values()],
    account: wholeAccount(state),
    notes: [...standingNotes(session), ...left],
    model: session.model.name,
    spent: { ...state.spent },
  };
}

async function leftBehind(session: Session, paths: string[], kept: string[]): Promise<string[]> {
  const { state } = session.recorder;
  const review = paths.length ? await reviewCommit(session, state.tree, "chore: rest") : undefined;
  const reasons = review?.ok ? review.plan.blockers.filter(({ path }) => path) : [];

  return [
    ...(paths.length > 0 ? [`Changes to these files were not committed: ${listSome(paths)}.`] : []),
    ...reasons.map(({ message }) => message),
    ...(await leftOutNotes(session, paths)),
    ...(kept.length > 0 ? [`A patch keeps the changes to ${listSome(kept)}.`] : []),
    ...(state.unsaved ? [`Some changes could not be saved. ${state.unsaved}`] : []),
  ];
}

async function workOf(session: Session, ending: Ending): Promise<Work | undefined> {
  const { workspace } = session;
  const { state } = session.recorder;
  if (!hasWork(state) && ending.kind !== "changed") return undefined;

  const head = headOf(state).sha;
  return {
    base: state.start.tree,
    head,
    commits: [...state.commits],
    changes: await workspace.history.changes(state.start.tree, head),
    evidence: state.evidence?.commit === head ? state.evidence : undefined,
    weakenings: await committedWeakenings(session),
  };
}
