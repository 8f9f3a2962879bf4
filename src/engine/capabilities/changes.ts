import type { Capabilities, Refusal } from "../../agent/tools/runtime/capabilities.js";
import { coveredBy, normalisePath } from "../../domain/paths.js";
import type { CommitPlan } from "../../domain/plan.js";
import { headOf } from "../../domain/run-state.js";
import { titledList } from "../../text/words.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot, uncommittedPaths, workTree } from "../session/snapshots.js";
import { makeCommit, reviewCommit } from "./commits.js";
import { lessonsForCommit } from "./memory.js";

export function changeView(session: WorkingSession): Capabilities["changes"] {
  const { recorder, checkout } = session;
  const { history } = session.workspace;

  return {
    async diff() {
      const snapshot = await takeSnapshot(session);
      if (!snapshot.ok) return snapshot;

      return {
        ok: true,
        diff: await history.diff(recorder.state.start.tree, await workTree(session, snapshot.tree)),
        uncommitted: await uncommittedPaths(session, snapshot.tree),
      };
    },

    async revert(requested) {
      const outside = requested?.find((path) => normalisePath(path) === undefined);
      if (outside) {
        return { ok: false, kind: "outside", message: `${outside} is outside the repository.` };
      }

      const { state } = recorder;
      const head = headOf(state).tree;
      const normal = requested?.flatMap((path) => normalisePath(path) ?? []);
      const named = normal?.includes(".") ? undefined : normal;
      const reverted = (await history.changes(head, state.tree))
        .map(({ path }) => path)
        .filter((path) => !named || named.some((entry) => coveredBy(entry)(path)));

      // A named path may be in no snapshot, because it is the one that snapshots refuse.
      await checkout.restore(head, named && [...new Set([...named, ...reverted])]);
      const snapshot = await takeSnapshot(session);
      return snapshot.ok ? { ok: true, reverted } : snapshot;
    },
  };
}

export function committer(session: WorkingSession): Capabilities["committer"] {
  const { recorder, checkout } = session;

  return {
    async plan(message, paths) {
      const snapshot = await takeSnapshot(session);
      if (!snapshot.ok) return snapshot;

      const review = await reviewCommit(session, snapshot.tree, message, paths);
      if (!review.ok) return review;

      recorder.stage({ type: "commit_planned", plan: review.plan });
      const lessons = await lessonsForCommit(session, review.included);
      return { ok: true, plan: review.plan, lessons };
    },

    async commit(acceptRisks) {
      const plan = recorder.state.commitPlan;
      if (!plan) return { ok: false, kind: "no_commit_plan", message: "Call plan_commit first." };

      const snapshot = await takeSnapshot(session);
      if (!snapshot.ok) return snapshot;

      const refusal = objection(plan, snapshot.tree, acceptRisks);
      if (refusal) return refusal;

      const commit = await makeCommit(session, plan, acceptRisks && session.redact(acceptRisks));
      await checkout.moveHead(commit.sha);
      return {
        ok: true,
        commit,
        remaining: await uncommittedPaths(session, plan.tree, commit.tree),
      };
    },
  };
}

function objection(plan: CommitPlan, tree: string, acceptRisks?: string): Refusal | undefined {
  if (tree !== plan.tree) {
    const message = "The commit plan is stale: files have changed since. Call plan_commit again.";
    return { ok: false, kind: "stale_plan", message };
  }
  if (plan.verdict === "blocked") {
    const blockers = plan.blockers.map(({ message }) => message);
    return {
      ok: false,
      kind: "blocked_plan",
      message: titledList("The commit is blocked:", blockers),
    };
  }
  if (plan.verdict === "review" && !acceptRisks) {
    const title = "Mend these risks, or give your reason in accept_risks:";
    const risks = plan.risks.map(({ message }) => message);
    return { ok: false, kind: "risks_not_accepted", message: titledList(title, risks) };
  }
  return undefined;
}
