// Connects the guard against weakened tests to a run.

import { describeFinding, type Finding, isAlarm } from "../../domain/evidence.js";
import type { CommitPlan } from "../../domain/plan.js";
import type { Recorder } from "../../domain/recorder.js";
import { headOf, type RunState } from "../../domain/run-state.js";
import { areAskedFor, editsOfTests, isMeasured, weakeningsBetween } from "../../proof/findings.js";
import type { Workspace } from "../../workspace/workspace.js";
import { TASK_RULES } from "../policy/task-rules.js";

/** The kind of a commit's risk that stands for a weakening. */
export const WEAKENING = "weakening";

interface Guarded {
  recorder: Recorder;
  workspace: Workspace;
  redact(text: string): string;
}

/** Always against the start, so that it does not matter how the work is cut into commits. */
export async function weakeningsIn(
  { recorder: { state }, workspace: { history }, redact }: Guarded,
  tree: string,
): Promise<Finding[]> {
  const found = await weakeningsBetween(history, state.start.tree, tree, whatWasAsked(state));

  return found
    .filter(({ remark }) => !remark)
    .map((each) => {
      const weakening = { ...each, message: redact(each.message) };
      return { ...weakening, reason: reasonFor(state, weakening) };
    });
}

/** The plan, with a risk for each weakening that nobody asked for and that has no reason yet. */
export async function withWeakeningRisks(guarded: Guarded, plan: CommitPlan): Promise<CommitPlan> {
  const head = headOf(guarded.recorder.state).tree;
  const tree = await guarded.workspace.history.pick(head, plan.tree, plan.include);

  const risks = (await weakeningsIn(guarded, tree))
    .filter(needsReason)
    .map((found) => ({ kind: WEAKENING, path: found.path, message: describeFinding(found) }));
  if (risks.length === 0) return plan;

  const verdict = plan.verdict === "blocked" ? "blocked" : "review";
  return { ...plan, verdict, risks: [...risks, ...plan.risks] };
}

function needsReason(finding: Finding): boolean {
  return isAlarm(finding) && !finding.reason;
}

/**
 * All that weakens the checks in the run's newest commit, with the model's reasons. The guard reads
 * it anew, as it may have no evidence, and a person may have asked for more since it was verified.
 */
export async function committedWeakenings(guarded: Guarded): Promise<Finding[]> {
  const { state } = guarded.recorder;
  const head = headOf(state).sha;
  const found = await weakeningsIn(guarded, head);
  const measured = (state.evidence?.commit === head && state.evidence.findings) || [];

  const edits = editsOfTests(found);
  const answer = state.rebuttals.get("unexplained");

  function withReason(finding: Finding): Finding {
    if (finding.kind === "lost_test") return { ...finding, reason: answer };
    if (finding.kind !== "base_test_fails") return finding;

    const reason = answer ?? edits.findLast((edit) => edit.reason)?.reason;
    return { ...finding, expected: areAskedFor(edits), reason };
  }

  return [...found, ...measured.filter((it) => isMeasured(it) && !it.remark).map(withReason)];
}

function reasonFor({ commits }: RunState, found: Finding): string | undefined {
  const message = describeFinding(found);

  return commits.findLast(({ risks }) => risks.some((risk) => risk.message === message))
    ?.acceptedBecause;
}

/** Only what people with write access asked for. A CI log, a stranger or the model asks nothing. */
export function whatWasAsked({ task, messages }: RunState): string {
  const { maintainersWords } = TASK_RULES[task.kind];
  if (maintainersWords === "none") return "";

  return [
    maintainersWords === "all" ? task.goal : "",
    ...task.criteria.filter(({ origin }) => origin === "person").map(({ text }) => text),
    ...task.context.filter(({ authorised }) => authorised).map(({ text }) => text),
    ...messages.map(({ text }) => text),
  ].join("\n");
}
