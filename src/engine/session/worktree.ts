import { headOf } from "../../domain/run-state.js";
import { followManifests } from "../../project/checkouts.js";
import { measureUntilFailure } from "../../project/command.js";
import type { Checkout } from "../../workspace/workspace.js";
import type { WorkingSession } from "./session.js";

/** Another checkout that holds `tree`, with its own dependencies and build. */
export async function openWorktree(session: WorkingSession, tree: string): Promise<Checkout> {
  const { workspace, pristine, project } = session;
  const { state } = session.recorder;
  const checkout = await workspace.checkout(state.start.commit, { dependenciesFrom: pristine });

  try {
    await checkout.restore(tree);
    if (await followManifests(session, checkout, tree)) await checkout.restore(tree);
    if (state.commits.length > 0) await checkout.moveHead(headOf(state).sha);

    if (project.build.length > 0) {
      // Only what git ignores is kept of the build, so that it is not taken for an edit.
      await measureUntilFailure(session, checkout, project.build);
      await checkout.restore(tree);
    }

    session.signal.throwIfAborted();
    return checkout;
  } catch (error) {
    await checkout.dispose();
    throw error;
  }
}
