import { ROLES } from "../../agent/roles/index.js";
import type { Ending } from "../../domain/outcome.js";
import { capabilitiesFor } from "../capabilities/scope.js";
import { resumeBranches } from "../roles/branches.js";
import { runRole } from "../roles/run-role.js";
import { recoverSubagents, subagents } from "../roles/subagents.js";
import type { Team } from "../roles/team.js";

/** The fixer works until its gate lets it go. Only it can open branches and start children. */
export async function fix(team: Team): Promise<Ending> {
  const branches = await resumeBranches(team.run);

  return runRole(team, ROLES.fixer, {
    own: team.run,
    recover: () => recoverSubagents(branches.sessionFor(team.run.recorder)),
    capabilities({ recorder, turn }) {
      const run = branches.sessionFor(recorder);

      return {
        ...capabilitiesFor(run),
        branches: branches.capabilityFor(recorder),
        subagents: subagents({ ...team, run }, turn),
      };
    },
  });
}
