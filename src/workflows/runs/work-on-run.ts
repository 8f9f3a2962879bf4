import { StopRequest, SupersededError } from "../../core/errors.js";
import type { ActiveJob } from "../../store/jobs.js";
import type { Store } from "../../store/open.js";
import { claimRun, getRun, type Run, settleRun } from "../../store/runs.js";
import { repairCi } from "../ci/repair.js";
import { stateOf } from "../history.js";
import { requestOf } from "../request.js";
import type { Services } from "../services.js";
import { CannotContinue } from "./cannot-continue.js";
import { type Conclusion, endBeforeStart } from "./endings.js";
import { giveUpOrThrow, isOutage } from "./failure.js";
import { implementIssue } from "./implement-issue.js";
import { revisePull } from "./revise-pull.js";
import { settle } from "./settle.js";
import { voiceOf } from "./voice.js";

const STOP_POLL_MS = 500;
/** Attempts that died with their worker, before the run is given up. */
const MOST_CRASHES = 5;

/** One job of the `runs` queue. When this throws, the queue tries again and the run resumes. */
export async function workOnRun(shared: Services, job: ActiveJob<"runs">): Promise<void> {
  const { store } = shared;
  const run = await claimRun(store.db, job.runId);
  if (!run) return;

  const services = { ...shared, log: shared.log.child({ run: run.id, attempt: run.attempt }) };
  services.log.info({ repository: run.repository, branch: run.branch }, "Run started");

  try {
    const conclusion = await attemptRun(services, run, job.signal).catch((error: unknown) =>
      giveUpOrThrow(services, run, job, error),
    );
    await settle(store, run, conclusion);
    services.log.info({ conclusion }, "Run settled");
  } catch (error) {
    if (error instanceof SupersededError) return;

    // A shutdown or an outage is not the run's fault, so it does not count as a crash.
    if (job.signal.aborted || isOutage(error)) {
      await settleRun(store.db, run.id, run.attempt, { state: "queued" });
    }
    if (!job.signal.aborted) throw error;
  }
}

async function attemptRun(
  services: Services,
  run: Run,
  shutdown: AbortSignal,
): Promise<Conclusion> {
  if (run.crashes >= MOST_CRASHES) {
    throw new CannotContinue(
      `The worker died ${run.crashes} times during this run, so Forge gave up.`,
    );
  }

  const request = requestOf(run);
  const client = await services.github.open(request.repository);
  const voice = voiceOf(services, client, run);
  if (run.stopReason && !(await stateOf(services.store.db, run.id))) {
    return endBeforeStart(voice, run.requester, run.stopReason);
  }

  const workspace = await services.workspaces.open({
    repositoryKey: run.repositoryId,
    runId: run.id,
    identity: client.app.committer,
  });
  const stop = watchStopFlag(services.store, run);

  try {
    const signal = AbortSignal.any([shutdown, stop.signal]);
    const attempt = { ...services, run, request, client, voice, workspace, signal };

    if (request.repair) return await repairCi(attempt, request.repair);
    return await (run.kind === "issue" ? implementIssue(attempt) : revisePull(attempt));
  } finally {
    stop.end();
    await workspace.dispose();
  }
}

/** The flag is in the database, because the stop may have reached another process. */
function watchStopFlag(store: Store, run: Run): { signal: AbortSignal; end(): void } {
  const controller = new AbortController();
  const look = (current: Run | undefined): void => {
    if (current?.stopReason) controller.abort(new StopRequest(current.stopReason));
  };

  look(run);
  // A database that is away fails the run's own next write, which is where that is handled.
  const timer = setInterval(() => getRun(store.db, run.id).then(look, () => {}), STOP_POLL_MS);

  return { signal: controller.signal, end: () => clearInterval(timer) };
}
