// Product code that a commit takes away is a risk, which the model may take by giving its reason.
import { type CommitPlan, riskWords } from "../../domain/plan.js";
import { headOf } from "../../domain/run-state.js";
import { removalsBetween } from "../../proof/guard/removals.js";
import type { Session } from "./session.js";

const ADVICE = "Put back what the task does not ask to remove: a comment does not stand for code.";

/** Against the start, so that the run may remove what it added itself. */
export async function withRemovalRisks(
  { recorder: { state }, workspace: { history }, redact }: Session,
  plan: CommitPlan,
): Promise<CommitPlan> {
  const tree = await history.pick(headOf(state).tree, plan.tree, plan.include);
  const accepted = new Set(state.commits.flatMap(({ risks }) => risks.map((it) => it.message)));

  const risks = (await removalsBetween(history, state.start.tree, tree))
    .filter(({ path }) => plan.include.includes(path))
    .map(({ kind, path, message }) => ({ kind, path, ...riskWords(redact(message), ADVICE) }))
    .filter(({ message }) => !accepted.has(message));
  if (risks.length === 0) return plan;

  const verdict = plan.verdict === "blocked" ? "blocked" : "review";
  return { ...plan, verdict, risks: [...risks, ...plan.risks] };
}
