import { answerer } from "../../agent/roles/answerer.js";
import type { Ending } from "../../domain/outcome.js";
import { runRole } from "../roles/run-role.js";
import type { Session } from "../session/session.js";
import { withTeam } from "./assemble.js";

/** Reading needs no dependencies, so there is no set-up. */
export async function answer(session: Session): Promise<Ending> {
  const { commit } = session.recorder.state.start;
  const checkout = await session.workspace.checkout(commit);
  const run = { ...session, checkout, pristine: checkout, setUpAt: commit };

  return withTeam(run, (team) => runRole(team, answerer, { own: run }));
}
