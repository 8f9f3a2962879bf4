import { createHash } from "node:crypto";
import type { Refusal } from "../../agent/tools/runtime/capabilities.js";
import type { Tool } from "../../agent/tools/runtime/tool.js";
import type { ReviewRequest } from "../../domain/outcome.js";
import { type Plan, planSchema } from "../../domain/plan.js";
import { headOf } from "../../domain/run-state.js";
import { findRedefinitions } from "../../proof/redefinitions.js";
import { cutDiff } from "../../text/diff-files.js";
import { count } from "../../text/words.js";
import type { Session } from "./session.js";
import { committedWeakenings, weakeningsIn } from "./weakenings.js";

const SHOWN_DIFF = 40_000;
const PLAN = "plan:";

/** The permission gate: no edit and no commit without a plan, approved where that is required. */
export function permit(session: Session, tool: Tool): Refusal | undefined {
  if (tool.effect !== "deliver" && !tool.needs.includes("editor")) return undefined;

  const { plan } = session.recorder.state;
  if (!plan) {
    const message = `Call plan_edits first: ${tool.name} is refused until there is a plan.`;
    return { ok: false, kind: "plan_required", message };
  }
  if (needsApproval(session, plan)) {
    const message = "No maintainer has approved this plan. Call plan_edits to propose one again.";
    return { ok: false, kind: "approval_required", message };
  }
  return undefined;
}

/** Whether work under this plan, or under none, must wait for a person. */
export function needsApproval(session: Session, plan: Plan | undefined): boolean {
  const { approved } = session.recorder.state;
  if (session.config.approval === "plan") return !plan || !approved.has(digestOf(plan));

  return !!session.planFirst && ![...approved].some((subject) => subject.startsWith(PLAN));
}

export function planReview(plan: Plan, summary: string): ReviewRequest {
  return { stage: "plan", summary, subject: digestOf(plan), final: false };
}

/** An approval of this covers the tree, and so every byte of the diff. */
export async function diffReview(
  session: Session,
  tree: string,
  summary: string,
): Promise<ReviewRequest> {
  const { workspace, recorder, redact } = session;
  const whole = await workspace.history.diff(recorder.state.start.tree, tree);
  const text = redact(whole);
  const warnings = await alteredChecks(session, tree);
  const request = { stage: "diff", summary, subject: tree, final: false, ...warnings } as const;
  if (text.length <= SHOWN_DIFF) return { ...request, diff: text };

  // First in the diff, because whatever shows it may cut it further, and keeps its start.
  const files = (await workspace.history.changes(recorder.state.start.tree, tree)).length;
  const warning =
    `THIS DIFF IS CUT. It has ${count(text.length, "character")} in ${count(files, "file")}, ` +
    "and only the start of each long one is shown. An approval also covers the part that is not shown.";
  return { ...request, diff: `${warning}\n\n${cutDiff(text, SHOWN_DIFF)}` };
}

/** Verification finds more than the diff alone shows, so its evidence is used where there is any. */
async function alteredChecks(
  session: Session,
  tree: string,
): Promise<Pick<ReviewRequest, "redefinitions" | "weakenings">> {
  const { workspace, project, redact } = session;
  const { state } = session.recorder;
  const head = headOf(state);

  if (head.tree === tree && state.evidence?.commit === head.sha) {
    const redefinitions = state.evidence.redefinitions.map(redact);
    return { redefinitions, weakenings: await committedWeakenings(session) };
  }

  const commands = [...project.build, ...project.checks];
  const { notices } = await findRedefinitions(workspace.history, state.start.tree, tree, commands);
  return { redefinitions: notices.map(redact), weakenings: await weakeningsIn(session, tree) };
}

/**
 * Parsing fixes the order of the keys, so a plan read from the log has the same digest. A
 * criterion's tie to feedback is left out, since reading an older log adds it.
 */
function digestOf(plan: Plan): string {
  const criteria = plan.criteria.map((criterion) => ({ ...criterion, feedback: undefined }));
  const json = JSON.stringify(planSchema.parse({ ...plan, criteria }));
  return PLAN + createHash("sha256").update(json).digest("hex");
}
