import type { Ending } from "../../domain/outcome.js";
import type { WorkingSession } from "../session/session.js";
import type { Extensions } from "../toolbox/extensions.js";

/** What all the roles of a run share. */
export interface Team {
  /** The fixer's session, whose log holds the plan and all spending. Its signal ends a role. */
  run: WorkingSession;
  extensions: Extensions;
  /** The `evidence` gate. */
  judge(own: WorkingSession): Promise<Ending | undefined>;
}
