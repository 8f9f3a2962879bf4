import type { Ending } from "../core/outcome.js";
import { headOf } from "../core/run-state.js";
import { measureUntilFailure } from "../verify/command.js";
import { followManifests } from "../verify/environment/checkouts.js";
import { setUp } from "../verify/environment/set-up.js";
import type { RunContext, Session, WorkingSession } from "./session.js";
import { takeSnapshot } from "./snapshots.js";

/** Gives a new workspace the git objects that the log holds. The start must be fetched first. */
export async function importSavedWork({
  recorder,
  workspace,
}: Pick<RunContext, "recorder" | "workspace">): Promise<void> {
  for (const name of recorder.state.packs) {
    const pack = await recorder.readAttachment(name);
    if (!pack) throw new Error(`The run's log names ${name}, but does not hold it.`);

    await workspace.history.importPack(pack);
  }
}

/** Runs set-up, then makes the agent's checkout as the log last saw it. */
export async function prepare(
  session: Session,
): Promise<{ ok: true; working: WorkingSession } | { ok: false; ending: Ending }> {
  const { recorder, workspace } = session;
  const { commit } = recorder.state.start;

  const result = await setUp(session);
  if (!result.ok) {
    const { detail, log } = result;
    return { ok: false, ending: { kind: "failed", reason: "setup", detail, log } };
  }

  const { pristine } = result;
  const checkout = await workspace.checkout(commit, { dependenciesFrom: pristine });
  const working = { ...session, pristine, checkout };
  await restoreCheckout(working);
  return { ok: true, working };
}

async function restoreCheckout(session: WorkingSession): Promise<void> {
  const { recorder, checkout, project } = session;
  const { state } = recorder;

  const isNew = state.tree === (await session.workspace.history.treeOf(state.start.commit));
  if (!isNew) await checkout.restore(state.tree);
  if (await followManifests(session, checkout, state.tree)) await checkout.restore(state.tree);
  if (state.commits.length > 0) await checkout.moveHead(headOf(state).sha);
  if (project.build.length === 0) return;

  // A build that fails is the agent's to see, and may be the task itself.
  await measureUntilFailure(session, checkout, project.build);

  // On a resume, only what git ignores is built anew: all else must be as the agent left it.
  if (state.conversation || state.builtTree) return checkout.restore(state.tree);

  const built = await takeSnapshot(session);
  if (built.ok) recorder.stage({ type: "checkout_built", tree: built.tree });
  await recorder.record();
}
