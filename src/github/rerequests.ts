import type { RepositoryClient } from "./app.js";

/**
 * "Re-run" puts the App's check suite back in the queue, where it stays until the App reports.
 * This reports each of its finished check runs on the commit again, as it stands.
 */
export async function restateCheckRuns(
  { octokit, at, app }: RepositoryClient,
  commit: string,
): Promise<void> {
  const checks = await octokit.paginate(octokit.rest.checks.listForRef, { ...at, ref: commit });

  for (const { id, conclusion } of checks.filter((check) => check.app?.slug === app.slug)) {
    await octokit.rest.checks.update({
      ...at,
      check_run_id: id,
      status: "completed",
      conclusion: conclusion ?? "action_required",
    });
  }
}
