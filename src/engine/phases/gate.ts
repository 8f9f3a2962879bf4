import { exhausted } from "../../agent/budget.js";
import { isVerified } from "../../domain/evidence.js";
import type { Ending } from "../../domain/outcome.js";
import { headOf, type RunState } from "../../domain/run-state.js";
import { followManifests } from "../../project/checkouts.js";
import { staleLockfiles, supplyFor } from "../../project/supply.js";
import { lines, listSome, paragraphs } from "../../text/words.js";
import { noteUnrecorded } from "../session/left-out.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot, uncommittedPaths } from "../session/snapshots.js";
import { explainFailures } from "./advice.js";
import { type Doubt, firstDoubt } from "./doubts.js";
import { verifyHead } from "./verify-head.js";

/** How often one kind of objection goes back to the model. */
const CHANCES = 3;

const GIVING_UP = {
  uncommitted: "The model left changes uncommitted.",
  merge: "The model did not resolve the conflicts with the base branch.",
  feedback: "The model did not answer every feedback item truthfully.",
  checks: `Checks still fail after ${CHANCES} attempts to mend them.`,
};

const EARLIER_ROUNDS =
  "Your change here includes the earlier commits on this pull request, from Forge's first on.";

interface Objection {
  reason: keyof typeof GIVING_UP | Doubt["reason"];
  text: string;
}

/** Grants a request to finish, or tells the model what is missing. It reads the tree, not the reply. */
export async function completionGate(session: WorkingSession): Promise<Ending | undefined> {
  const { recorder } = session;
  const { state } = recorder;

  const spent = outOfChances(state.refusals);
  if (spent) return spent;

  const objection =
    (await uncommittedWork(session)) ??
    unmergedBase(state) ??
    unansweredFeedback(state) ??
    (await unverifiedDraft(session)) ??
    (await lackingEvidence(session));
  if (!objection) {
    await recorder.record();
    return { kind: hasWork(state) || standsByDraft(state) ? "changed" : "unchanged" };
  }

  const ending = outOfChances([...state.refusals, objection.reason]);
  recorder.stage({ type: "gate_refused", reason: objection.reason });
  if (!ending) recorder.stage({ type: "user_message", text: objection.text });

  await recorder.record();
  return ending;
}

/** Commits that undo each other are no work. A merge is, whatever its tree. */
export function hasWork(state: RunState): boolean {
  return (
    state.commits.length > 0 && (!!state.start.merge || headOf(state).tree !== state.start.tree)
  );
}

/** Whether the model says that the draft which it was asked to finish needs no commit. */
function standsByDraft({ task, answers, commits }: RunState): boolean {
  const addressed = task.feedback.filter(({ id }) => answers.get(id)?.outcome === "addressed");
  return commits.length === 0 && addressed.length > 0 && addressed.every((it) => it.finishesDraft);
}

function outOfChances(refusals: readonly string[]): Ending | undefined {
  const [, detail] =
    Object.entries(GIVING_UP).find(
      ([reason]) => refusals.filter((given) => given === reason).length > CHANCES,
    ) ?? [];

  return detail === undefined ? undefined : { kind: "stopped", reason: "gate", detail };
}

async function uncommittedWork(session: WorkingSession): Promise<Objection | undefined> {
  const snapshot = await takeSnapshot(session);
  if (!snapshot.ok)
    return { reason: "uncommitted", text: `You cannot finish. ${snapshot.message}` };

  await noteUnrecorded(session);
  const paths = await uncommittedPaths(session, snapshot.tree);
  if (paths.length === 0) return undefined;

  const text =
    `You cannot finish with uncommitted changes: ${listSome(paths)}. ` +
    "Commit them with plan_commit and commit_changes, or undo them with revert_changes.";
  return { reason: "uncommitted", text };
}

function unmergedBase({ start, commits }: RunState): Objection | undefined {
  if (!start.merge || commits.length > 0) return undefined;

  const text =
    "You cannot finish: the merge with the base branch is not committed. Resolve the conflicts " +
    `in ${listSome(start.merge.conflicts)}, then call plan_commit and commit_changes.`;
  return { reason: "merge", text };
}

function unansweredFeedback(state: RunState): Objection | undefined {
  const ids = state.task.feedback.map(({ id }) => id);

  const open = ids.filter((id) => !state.answers.has(id));
  if (open.length > 0) {
    const text = `You cannot finish with ${open.join(", ")} unanswered. Use respond_to_feedback.`;
    return { reason: "feedback", text };
  }

  const claimed = ids.filter((id) => state.answers.get(id)?.outcome === "addressed");
  if (claimed.length === 0 || headOf(state).tree !== state.start.tree) return undefined;
  if (standsByDraft(state)) return undefined;

  const text =
    `You answered ${claimed.join(", ")} as addressed, but no change is committed. ` +
    "Make the change, or answer again with another outcome.";
  return { reason: "feedback", text };
}

async function unverifiedDraft(session: WorkingSession): Promise<Objection | undefined> {
  if (!standsByDraft(session.recorder.state)) return undefined;

  const stale = await outdatedLockfiles(session);
  if (stale) return stale;

  const evidence = await verifyHead(session);
  if (isVerified(evidence)) return undefined;

  const text = paragraphs(
    evidence.verdict === "failing" && explainFailures(evidence),
    "Forge cannot verify the draft as it stands. Commit what it lacks, or answer with another outcome.",
  );
  return { reason: "checks", text };
}

async function lackingEvidence(session: WorkingSession): Promise<Objection | undefined> {
  if (!hasWork(session.recorder.state)) return undefined;

  const stale = await outdatedLockfiles(session);
  if (stale) return stale;

  const evidence = await verifyHead(session);
  if (evidence.verdict === "failing") {
    const note = session.recorder.state.start.beforeForge && EARLIER_ROUNDS;
    return { reason: "checks", text: paragraphs(explainFailures(evidence), note) };
  }

  // With no budget left for an answer, asking would only turn finished work into a draft.
  if (exhausted(session.config.budget, session.recorder.state.spent)) return undefined;

  return firstDoubt(session, evidence);
}

/** An install from the lockfile, as in CI, would fail at this commit. */
async function outdatedLockfiles(session: WorkingSession): Promise<Objection | undefined> {
  const { tree } = headOf(session.recorder.state);
  const stale = staleLockfiles(await supplyFor(session, tree));
  if (stale.length === 0) return undefined;

  const news = await followManifests(session, session.checkout, tree);
  await takeSnapshot(session);

  const text = lines(`You cannot finish: the manifests do not match ${listSome(stale)}.`, news);
  return { reason: "checks", text };
}
