import { followManifests } from "../../project/checkouts.js";
import { decidesInstall } from "../../project/manifests.js";
import type { WorkingSession } from "./session.js";
import { takeSnapshot } from "./snapshots.js";

/** Less than the deadline of the tools that edit files. */
const TIMEOUT_MS = 150_000;

/** After a step that changed a manifest, updates the agent's checkout and says what happened. */
export async function updateDependencies(
  session: WorkingSession,
  before: string,
  after: string,
): Promise<string | undefined> {
  if (before === after || session.project.packages.length === 0) return undefined;

  const paths = await session.workspace.history.changedPaths(before, after);
  if (!paths.some(decidesInstall)) return undefined;

  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  const context = { ...session, signal: AbortSignal.any([session.signal, deadline]) };

  const news = await followManifests(context, session.checkout, after).catch((error) => {
    if (error !== deadline.reason) throw error;
    return "The changed dependencies took too long to install here. Verification tries again.";
  });
  if (news) await takeSnapshot(session);
  return news;
}
