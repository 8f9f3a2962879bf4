// Connects the guard against weakened tests to a run.
import { findWeakenings, isWorthReading } from "../../changes/guard/weakenings.js";
import type { StatedWeakening } from "../../core/evidence.js";
import type { CommitPlan } from "../../core/plan.js";
import type { Recorder } from "../../core/recorder.js";
import { headOf, type RunState } from "../../core/run-state.js";
import { decodeText } from "../../core/text-file.js";
import { listSome } from "../../core/words.js";
import type { Workspace } from "../../workspace/workspace.js";
import { holdsTests } from "./test-origin.js";

/** The kind of a commit's risk that stands for a weakening. */
export const WEAKENING = "weakening";

const MAINTAINERS_TEXT = /^(?:(?:Issue|Task) description$|Instruction from )/;

interface Guarded {
  recorder: Recorder;
  workspace: Workspace;
  redact(text: string): string;
}

/** Always against the start, so that it does not matter how the work is cut into commits. */
export async function weakeningsIn(
  { recorder: { state }, workspace: { history }, redact }: Guarded,
  tree: string,
): Promise<StatedWeakening[]> {
  const files = [];

  for (const { path, status, binary } of await history.changes(state.start.tree, tree)) {
    if (!isWorthReading(path)) continue;

    const read = async (from: string): Promise<string | undefined> => {
      const bytes = await history.readFile(from, path);
      return bytes && (binary ? bytes.toString("latin1") : decodeText(bytes));
    };
    const before = status === "added" ? undefined : await read(state.start.tree);
    files.push({ path, before, after: status === "deleted" ? undefined : await read(tree) });
  }

  return findWeakenings({ files, taskText: whatWasAsked(state) }).map((found) => {
    const weakening = { ...found, message: redact(found.message) };
    return { ...weakening, reason: reasonFor(state, weakening) };
  });
}

/** The plan, with a risk for each weakening that nobody asked for and that has no reason yet. */
export async function withWeakeningRisks(guarded: Guarded, plan: CommitPlan): Promise<CommitPlan> {
  const head = headOf(guarded.recorder.state).tree;
  const tree = await guarded.workspace.history.pick(head, plan.tree, plan.include);

  const risks = (await weakeningsIn(guarded, tree))
    .filter(needsReason)
    .map((found) => ({ kind: WEAKENING, path: found.path, message: describeWeakening(found) }));
  if (risks.length === 0) return plan;

  const verdict = plan.verdict === "blocked" ? "blocked" : "review";
  return { ...plan, verdict, risks: [...risks, ...plan.risks] };
}

export function needsReason({ expected, reason }: StatedWeakening): boolean {
  return !expected && !reason;
}

/** All that weakens the checks in the run's newest commit. */
export async function committedWeakenings(guarded: Guarded): Promise<StatedWeakening[]> {
  const { state } = guarded.recorder;
  const head = headOf(state).sha;
  const found = await weakeningsIn(guarded, head);

  const broken = (state.evidence?.commit === head && state.evidence.brokenBaseTests) || [];
  if (broken.length === 0) return found;

  // These fail because of the edits that the guard has listed, if it has listed any.
  const edits = found.filter(({ path }) => path && holdsTests(path));
  const message = `Tests as the base has them fail against the new code: ${listSome(broken, 10)}.`;
  const expected = edits.length > 0 && edits.every((edit) => edit.expected);
  const asked = state.refusals.includes("unexplained");
  const reason = asked ? state.account : edits.findLast((edit) => edit.reason)?.reason;

  return [...found, { kind: "base_test_fails", message, expected, reason }];
}

export function describeWeakening({ path, message }: StatedWeakening): string {
  return !path || message.includes(path) ? message : `${path}: ${message}`;
}

function reasonFor({ commits }: RunState, found: StatedWeakening): string | undefined {
  const message = describeWeakening(found);

  return commits.findLast(({ risks }) => risks.some((risk) => risk.message === message))
    ?.acceptedBecause;
}

/** Only what people with write access asked for. A CI log, a stranger or the model asks nothing. */
function whatWasAsked({ task, messages }: RunState): string {
  if (task.kind === "ci") return "";

  return [
    // A revision's goal quotes the pull request's title, which the model may have written.
    task.kind === "revise" ? "" : task.goal,
    ...task.criteria.filter(({ origin }) => origin === "person").map(({ text }) => text),
    ...task.context.filter(({ label }) => MAINTAINERS_TEXT.test(label)).map(({ text }) => text),
    ...messages.map(({ text }) => text),
  ].join("\n");
}
