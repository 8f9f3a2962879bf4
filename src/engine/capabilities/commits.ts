import type { Answer } from "../../agent/tools/runtime/capabilities.js";
import type { InspectedChange } from "../../domain/change.js";
import type { Commit, CommitPlan, Concern, Plan } from "../../domain/plan.js";
import { headOf } from "../../domain/run-state.js";
import { cutDiff } from "../../text/diff-files.js";
import { planCommit } from "../policy/commit-plan.js";
import { cleanMessage } from "../policy/message.js";
import { findRedactions } from "../policy/redactions.js";
import { findHalfSubmodules } from "../policy/submodules.js";
import { TASK_RULES } from "../policy/task-rules.js";
import { withRemovalRisks } from "../session/removals.js";
import type { Session } from "../session/session.js";
import { withoutBuildOutput } from "../session/snapshots.js";
import { withWeakeningRisks } from "../session/weakenings.js";
import { lessonBlockers } from "./memory.js";

const STORED_DIFF = 200_000;
const NO_PLAN: Plan = { summary: "", edits: [], criteria: [], risks: [] };
const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m;

/** Reviews what the snapshot `tree` adds to the last commit. */
export async function reviewCommit(
  session: Session,
  tree: string,
  message: string,
  paths?: readonly string[],
): Promise<Answer<{ plan: CommitPlan; included: InspectedChange[] }>> {
  const { state } = session.recorder;
  const changes = await withoutBuildOutput(session, tree, await inspectUncommitted(session, tree));

  // A merge is worth a commit even when git's own result needs no edit.
  const result =
    changes.length === 0 && isMerging(session)
      ? ({ ok: true, plan: emptyPlan(tree, message) } as const)
      : planCommit({
          message: session.redact(message),
          paths,
          tree,
          changes,
          committedPaths: state.commits.flatMap((commit) => commit.paths),
          files: session.startFiles.map(({ path }) => path),
          plan: state.plan ?? NO_PLAN,
          policy: session.policy,
          repairsCi: TASK_RULES[state.task.kind].repairsCi,
          rules: session.rules,
        });
  if (!result.ok) return { ...result, kind: "cannot_plan_commit" };

  const include = new Set(result.plan.include);
  const included = changes.filter(({ path }) => include.has(path));
  const { history } = session.workspace;
  const base = headOf(state).tree;
  const more = [
    ...(await findRedactions({ history, redact: session.redact }, base, included)),
    ...(await findHalfSubmodules(history, { base, tree }, included)),
    ...(await unresolvedConflicts(session, result.plan)),
    ...(await lessonBlockers(session, tree, included)),
  ];
  const plan = await withWeakeningRisks(session, await withRemovalRisks(session, result.plan));
  if (more.length === 0) return { ok: true, plan, included };

  const blockers = [...plan.blockers, ...more];
  return { ok: true, plan: { ...plan, verdict: "blocked", blockers }, included };
}

/** A path that was in LFS at the start stays so, even if an earlier commit dropped its rule. */
async function inspectUncommitted(
  { workspace: { history }, recorder: { state } }: Session,
  tree: string,
): Promise<InspectedChange[]> {
  const changes = await history.inspect(headOf(state).tree, tree);
  const committed = state.commits.flatMap(({ paths }) => paths);
  if (!committed.some((path) => path.endsWith(".gitattributes"))) return changes;

  const sinceStart = await history.inspect(state.start.tree, tree);
  const inLfs = new Set(sinceStart.filter(({ lfs }) => lfs).map(({ path }) => path));
  return changes.map((change) => ({ ...change, lfs: change.lfs || inLfs.has(change.path) }));
}

/** Commits exactly the plan's files, from the plan's snapshot. The event is staged. */
export async function makeCommit(
  session: Session,
  plan: CommitPlan,
  acceptedBecause?: string,
): Promise<Commit> {
  const { recorder, rules } = session;
  const { history } = session.workspace;
  const { start } = recorder.state;
  const head = headOf(recorder.state);

  const tree = await history.pick(head.tree, plan.tree, plan.include);
  const paths = (await history.changes(head.tree, tree)).map(({ path }) => path);
  if (paths.toSorted().join("\0") !== plan.include.toSorted().join("\0")) {
    throw new Error(`The commit would hold ${paths.join(", ")}, which is not what was planned.`);
  }

  const parents = start.merge && isMerging(session) ? [head.sha, start.merge.commit] : [head.sha];
  const { name, email } = history.identity;
  const message = plan.message + (rules.signOff ? `\n\nSigned-off-by: ${name} <${email}>` : "");
  const sha = await history.commit(tree, parents, message);

  const commit = { sha, tree, message, paths, risks: plan.risks, acceptedBecause };
  const pack = recorder.attach("pack", await history.exportPack(sha, parents));
  const readable = cutDiff(session.redact(await history.diff(start.tree, tree)), STORED_DIFF);
  const diff = recorder.attach("diff", Buffer.from(readable));
  recorder.stage({ type: "committed", commit, pack, diff });
  return commit;
}

/** Commits the merge as git made it. The event is staged. */
export function commitMerge(session: Session, message: string): Promise<Commit> {
  return makeCommit(session, emptyPlan(session.recorder.state.start.tree, message));
}

export function isMerging({ recorder: { state } }: Session): boolean {
  return !!state.start.merge && state.commits.length === 0;
}

function emptyPlan(tree: string, message: string): CommitPlan {
  const nothing = { include: [], leaveOut: [], risks: [], blockers: [] };
  return { verdict: "ready", message: cleanMessage(message), tree, ...nothing };
}

/** Git wrote these markers, so they are not among the added lines that policy reads. */
async function unresolvedConflicts(session: Session, plan: CommitPlan): Promise<Concern[]> {
  const { start } = session.recorder.state;
  const findings: Concern[] = [];

  for (const path of (isMerging(session) && start.merge?.conflicts) || []) {
    const source = plan.include.includes(path) ? plan.tree : start.tree;
    const bytes = await session.workspace.history.readFile(source, path);

    if (bytes && CONFLICT_MARKER.test(bytes.toString("latin1"))) {
      const message = `${path} still has conflict markers. Resolve it, and include it.`;
      findings.push({ kind: "conflict_markers", path, message });
    }
  }
  return findings;
}
