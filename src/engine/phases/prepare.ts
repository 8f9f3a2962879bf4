import { beforeForge } from "../../domain/before-forge.js";
import type { Ending } from "../../domain/outcome.js";
import { headOf } from "../../domain/run-state.js";
import { followManifests } from "../../project/checkouts.js";
import { measureUntilFailure } from "../../project/command.js";
import { setUp } from "../../project/set-up.js";
import type { Session, WorkingSession } from "../session/session.js";
import { takeSnapshot } from "../session/snapshots.js";

/** Runs set-up, then makes the agent's checkout as the log last saw it. */
export async function prepare(
  session: Session,
): Promise<{ ok: true; working: WorkingSession } | { ok: false; ending: Ending }> {
  const { recorder, workspace } = session;
  const { start } = recorder.state;
  const origin = beforeForge(start);

  const result = await setUp(session, origin, {
    trusted: origin === start.rulesCommit,
    onStart: (commands) => recorder.record({ type: "setup_started", commands }),
    onFinish: (commands) => recorder.record({ type: "setup_finished", commands }),
  });
  if (!result.ok) {
    const { detail, log } = result;
    return { ok: false, ending: { kind: "failed", reason: "setup", detail, log } };
  }

  const { pristine, setUpAt } = result;
  const checkout = await workspace.checkout(start.commit, { dependenciesFrom: pristine });
  const working = { ...session, pristine, setUpAt, checkout };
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
