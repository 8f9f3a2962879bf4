import type { Ending } from "../../domain/outcome.js";
import { refuseToFinish } from "../roles/branches.js";
import type { Team } from "../roles/team.js";
import type { WorkingSession } from "../session/session.js";
import { openExtensions } from "../toolbox/extensions.js";
import { completionGate } from "./gate.js";

/** Opens what the run's roles share, for as long as `work` takes. */
export async function withTeam<Result>(
  run: WorkingSession,
  work: (team: Team) => Promise<Result>,
): Promise<Result> {
  const extensions = await openExtensions(run);

  try {
    return await work({ run, extensions, judge });
  } finally {
    await extensions.close();
  }
}

function judge(own: WorkingSession): Promise<Ending | undefined> {
  const branch = own.recorder.state.worktreeBranch;
  return branch ? refuseToFinish(own.recorder, branch.name) : completionGate(own);
}
