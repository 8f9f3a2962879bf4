import { GitHubError } from "../../github/transport.js";
import type { ActiveJob } from "../../store/queue/jobs.js";

/**
 * Returns only if GitHub's answer is final. Otherwise the queue tries the job again, and an outage
 * uses up none of its tries, however long it lasts.
 */
export async function throwUnlessRefused(
  job: Pick<ActiveJob<"dispatch">, "spareTry">,
  error: unknown,
): Promise<void> {
  if (error instanceof GitHubError) {
    if (!error.transient) return;
    await job.spareTry();
  }
  throw error;
}
