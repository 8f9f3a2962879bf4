import { messageOf } from "../../domain/errors.js";
import { latestRunFor } from "../../store/queries/runs.js";
import type { ActiveJob } from "../../store/queue/jobs.js";
import { throwUnlessRefused } from "../shared/outage.js";
import type { Services } from "../shared/services.js";
import { afterClose } from "./after-close.js";
import { afterRun } from "./after-run.js";
import { learnFromFeedback } from "./from-feedback.js";
import { enqueueLearning } from "./jobs.js";

const OUTAGE_WAIT_SECONDS = 30 * 60;
const RUN_WAIT_SECONDS = 2;

/** One job of the `learn` queue, where no run and no reply waits for it. Safe to repeat. */
export async function learn(shared: Services, job: ActiveJob<"learn">): Promise<void> {
  const { repository, runId, closed, signal } = job;
  const services = { ...shared, log: shared.log.child({ repository: repository.name }) };
  const { store, log } = services;

  // A close stops the run on that pull request. What the run still answers is not unanswered.
  const run = closed && (await latestRunFor(store.db, repository.id, closed.number));
  if (run?.state === "queued" || run?.state === "running") {
    return enqueueLearning(store, store.db, repository, { closed, delaySeconds: RUN_WAIT_SECONDS });
  }

  try {
    if (runId !== undefined) await afterRun(services, repository, runId);
    if (closed !== undefined) await afterClose(services, repository, closed);

    const finished = await learnFromFeedback(services, repository, signal);

    // Throwing would hold up the repository's other jobs. Each of those takes up what is left, too.
    if (!finished && job.delaySeconds !== OUTAGE_WAIT_SECONDS && !signal.aborted) {
      await enqueueLearning(store, store.db, repository, { delaySeconds: OUTAGE_WAIT_SECONDS });
    }
    log.info({ run: runId, pull: closed?.number }, "Memory is up to date");
  } catch (error) {
    await throwUnlessRefused(job, error);
    log.warn(`Learning was put off. ${messageOf(error)}`);
  }
}
