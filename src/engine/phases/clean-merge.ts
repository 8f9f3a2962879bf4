import type { Ending } from "../../domain/outcome.js";
import type { RunState } from "../../domain/run-state.js";
import { commitMerge, isMerging } from "../capabilities/commits.js";
import type { WorkingSession } from "../session/session.js";
import { verifyHead } from "./verify-head.js";

const CHECKS_FAIL: Ending = {
  kind: "stopped",
  reason: "gate",
  detail: "The base merges with no conflict, but checks fail on the result.",
};

/** A run starts from such a merge only when that is all it was asked for. */
export function isCleanMerge({ start }: RunState): boolean {
  return start.merge?.conflicts.length === 0;
}

/** Commits git's own result and checks it. The model is not asked. */
export async function finishCleanMerge(session: WorkingSession): Promise<Ending> {
  if (isMerging(session)) {
    const lead = session.rules.conventionalCommits ? "chore: merge" : "Merge";
    await commitMerge(session, `${lead} the base branch`);
    await session.recorder.record();
  }

  const { verdict } = await verifyHead(session);
  return verdict === "failing" ? CHECKS_FAIL : { kind: "changed" };
}
