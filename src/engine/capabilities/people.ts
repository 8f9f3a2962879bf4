import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import type { Plan } from "../../domain/plan.js";
import { isRunnerCommand } from "../../proof/runner-command.js";
import { paragraphs } from "../../text/words.js";
import { checkPlan } from "../policy/edit-plan.js";
import { diffReview, needsApproval, planReview } from "../session/approval.js";
import type { Session, WorkingSession } from "../session/session.js";
import { takeSnapshot, workTree } from "../session/snapshots.js";
import { lessonsForPlan, waiverWarning } from "./memory.js";

export function planner(session: Session): Capabilities["planner"] {
  const { recorder, policy, startFiles } = session;

  return {
    async propose(proposal) {
      const checked = checkPlan({
        proposal,
        taskCriteria: recorder.state.task.criteria,
        previous: recorder.state.plan,
        files: startFiles.map(({ path }) => path),
        policy,
      });
      if (!checked.ok) return { ...checked, kind: "invalid_plan" };

      const { plan } = checked;
      const awaitsApproval = needsApproval(session, plan);
      recorder.stage({ type: "plan_recorded", plan });
      if (awaitsApproval)
        recorder.stage({ type: "review_requested", request: planReview(plan, "") });

      const notes = [
        ...checked.notes,
        ...proofNotes(session, plan),
        ...(await lessonsForPlan(session, plan)),
      ];
      return { ...checked, notes, awaitsApproval };
    },
  };
}

/** Said with the plan, when a check is still cheap to change. */
function proofNotes({ project }: Session, { criteria }: Plan): string[] {
  const own = [...project.build, ...project.checks];
  const ids = criteria.flatMap(({ id, check, pinned }) =>
    check && !pinned && !isRunnerCommand(check, own) ? id : [],
  );
  if (ids.length === 0) return [];

  return [
    `The check for ${ids.join(", ")} will run, but cannot be proof. Where a test can show it, give ` +
      "the test runner's command alone, with no pipe: Forge reads which tests ran.",
  ];
}

export function people(session: WorkingSession): Capabilities["people"] {
  const { recorder } = session;

  return {
    async ask(stage, summary) {
      if (stage === "question") {
        recorder.stage({ type: "review_requested", request: { stage, summary, final: false } });
        return { ok: true };
      }

      if (stage === "plan") {
        const { plan } = recorder.state;
        if (!plan) return { ok: false, kind: "plan_required", message: "Call plan_edits first." };

        recorder.stage({ type: "review_requested", request: planReview(plan, summary) });
        return { ok: true };
      }

      const snapshot = await takeSnapshot(session);
      if (!snapshot.ok) return snapshot;

      const tree = await workTree(session, snapshot.tree);
      const shown = paragraphs(await waiverWarning(session, tree), summary);
      const review = await diffReview(session, tree, shown);
      recorder.stage({ type: "review_requested", request: { ...review, stage } });
      return { ok: true };
    },
  };
}

export function feedbackDesk({ recorder }: Session): Capabilities["feedback"] {
  return {
    answer(given) {
      const { task, answers } = recorder.state;
      const ids = task.feedback.map((item) => item.id);
      const id = given.id.trim().toUpperCase();

      if (!ids.includes(id)) {
        const message = `There is no feedback item ${given.id}. The items are: ${ids.join(", ") || "none"}.`;
        return { ok: false, kind: "unknown_feedback", message };
      }

      recorder.stage({ type: "feedback_answered", answer: { ...given, id } });
      return { ok: true, unanswered: ids.filter((other) => other !== id && !answers.has(other)) };
    },
  };
}
