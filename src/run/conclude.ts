import type { Ending, Outcome, Work } from "../core/outcome.js";
import { currentCriteria, headOf } from "../core/run-state.js";
import { clip } from "../core/truncate.js";
import { listSome } from "../core/words.js";
import { committedWeakenings } from "../verify/proof/weakenings.js";
import { diffReview, needsApproval } from "./approval.js";
import { makeCommit, reviewCommit } from "./commits.js";
import { hasWork } from "./gate.js";
import type { Session } from "./session.js";
import { uncommittedPaths } from "./snapshots.js";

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

/**
 * With `approval: diff`, nothing leaves the run until a person has approved that very tree. Nor
 * does a CI repair that weakens the checks: turning them green is all that it was asked for.
 */
export async function holdForApproval(session: Session): Promise<Ending | undefined> {
  const { recorder, config } = session;
  const { state } = recorder;
  const { tree } = headOf(state);
  if (!hasWork(state) || state.approved.has(tree)) return undefined;
  if (config.approval !== "diff" && !(await isWeakeningRepair(session))) return undefined;

  const request = { ...(await diffReview(session, tree, state.account)), final: true };
  await recorder.record({ type: "review_requested", request });
  return { kind: "waiting", request };
}

async function isWeakeningRepair(session: Session): Promise<boolean> {
  const { task, evidence } = session.recorder.state;
  if (task.kind !== "ci") return false;

  return !!evidence?.redefinitions.length || (await committedWeakenings(session)).length > 0;
}

export async function outcomeOf(session: Session, ending: Ending): Promise<Outcome> {
  const { state } = session.recorder;

  return {
    ending,
    work: await workOf(session),
    plan: state.plan,
    criteria: currentCriteria(state),
    answers: [...state.answers.values()],
    account: state.account,
    notes: [...standingNotes(session), ...(await leftBehind(session, ending))],
    model: session.model.name,
    spent: { ...state.spent },
  };
}

/** What both the model and the reader should know about the checkout. */
export function standingNotes({ startFiles }: Session): string[] {
  const submodules = startFiles.filter(({ type }) => type === "submodule").map(({ path }) => path);
  if (submodules.length === 0) return [];

  return [`Submodules are not fetched, so these folders were empty: ${listSome(submodules)}.`];
}

async function leftBehind(session: Session, ending: Ending): Promise<string[]> {
  if (ending.kind === "waiting") return [];

  const { state } = session.recorder;
  const paths = await uncommittedPaths(session, state.tree);
  const review = paths.length ? await reviewCommit(session, state.tree, "chore: rest") : undefined;
  const reasons = review?.ok ? review.plan.blockers.filter(({ path }) => path) : [];

  return [
    ...(paths.length > 0 ? [`Changes to these files were not committed: ${listSome(paths)}.`] : []),
    ...reasons.map(({ message }) => message),
    ...(state.unsaved ? [`Some changes could not be saved. ${state.unsaved}`] : []),
  ];
}

async function workOf(session: Session): Promise<Work | undefined> {
  const { workspace } = session;
  const { state } = session.recorder;
  if (!hasWork(state)) return undefined;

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
