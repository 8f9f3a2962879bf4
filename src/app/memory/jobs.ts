import type { Repository } from "../../domain/repository.js";
import type { Db } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import type { LearnJob } from "../../store/queue/jobs.js";

/** One key for the repository: each remark is judged against the lessons of those before it. */
export function enqueueLearning(
  store: Store,
  tx: Db,
  repository: Repository,
  occasion: Pick<LearnJob, "runId" | "closed" | "delaySeconds">,
): Promise<void> {
  return store.queues.enqueue(tx, { queue: "learn", key: repository.id, repository, ...occasion });
}
