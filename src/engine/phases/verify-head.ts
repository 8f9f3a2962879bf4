// Connects `verify` to a run: the request comes from its state, and the results go to its log.
import { remainingMs } from "../../agent/budget.js";
import { beforeForge, inheritedCriteria } from "../../domain/before-forge.js";
import type { Evidence } from "../../domain/evidence.js";
import { currentCriteria, headOf, type RunState } from "../../domain/run-state.js";
import { startBaseline } from "../../proof/kept-baseline.js";
import type { VerifyRequest } from "../../proof/request.js";
import { verify } from "../../proof/verify.js";
import { claimOf } from "../policy/claims.js";
import type { WorkingSession } from "../session/session.js";
import { whatWasAsked } from "../session/weakenings.js";

/** Measures the base while `work` goes on, and leaves nothing running after it. */
export async function withBaseline<Result>(
  session: WorkingSession,
  work: (session: WorkingSession) => Promise<Result>,
): Promise<Result> {
  const { start } = session.recorder.state;
  const origin = beforeForge(start);
  const baselineStore = startBaseline(session, origin, origin === start.rulesCommit);

  try {
    return await work({ ...session, baselineStore });
  } finally {
    await baselineStore.stop();
  }
}

/** Checks and proves the run's newest commit, unless that commit already has its evidence. */
export async function verifyHead(session: WorkingSession): Promise<Evidence> {
  const { recorder, config } = session;
  const { state } = recorder;
  const commit = headOf(state).sha;
  if (state.evidence?.commit === commit) return state.evidence;

  await recorder.record({ type: "verification_started", commit });
  const deadline = Date.now() + remainingMs(config.budget, state.spent);
  const evidence = await verify({ ...requestFor(state), deadline }, session);

  const measured = new Map(evidence.results.map(({ after, before }) => [after.command, before]));
  for (const [command, record] of measured) {
    if (record && !state.baseline.has(command))
      recorder.stage({ type: "baseline_measured", record });
  }

  await recorder.record({ type: "verification_finished", evidence });
  return evidence;
}

function requestFor(state: RunState): VerifyRequest {
  const { commit, tree, merge, beforeForge } = state.start;
  const inherited = inheritedCriteria(state);
  const paths = state.commits.flatMap((it) => it.paths);

  return {
    base: commit,
    head: headOf(state).sha,
    claims: currentCriteria(state).map((criterion) => ({
      ...claimOf(criterion, state.task.goal, paths),
      inherited: inherited.includes(criterion.id),
    })),
    beforeEarlierRounds: beforeForge,
    merge: merge && { tree, conflicts: merge.conflicts },
    asked: whatWasAsked(state),
  };
}
