import { messageOf, StopRequest, SupersededError } from "../../core/errors.js";
import { GitHubError } from "../../github/transport.js";
import type { ActiveJob } from "../../store/jobs.js";
import type { Store } from "../../store/open.js";
import { claimRun, getRun, type Run, renameRun, settleRun } from "../../store/runs.js";
import { tallyResult } from "../../store/tallies.js";
import { repairCi } from "../ci/repair.js";
import { stateOf } from "../history.js";
import { requestOf } from "../request.js";
import type { Services } from "../services.js";
import { meteredModel } from "../upkeep/allowance.js";
import { isDiskFull, makeRoom, watchDisk } from "../upkeep/disk.js";
import type { Attempt } from "./attempt.js";
import { CannotContinue } from "./cannot-continue.js";
import { type Conclusion, endBeforeStart } from "./endings.js";
import { canWaitOut, giveUpOrThrow, keepPatch, postpone } from "./failure.js";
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
      giveUpOrThrow(services, run, job.signal, error),
    );
    await settle(store, run, conclusion);
    services.log.info({ conclusion }, "Run settled");
  } catch (error) {
    if (error instanceof SupersededError) return;

    // A shutdown or an outage is not the run's fault, so it does not count as a crash.
    if (job.signal.aborted) return settleRun(store.db, run.id, run.attempt, { state: "queued" });
    if (canWaitOut(run, error)) return postpone(services, run, error);
    if (run.crashes < MOST_CRASHES) throw error;

    // The queue never gives a run up, so one that cannot even be ended must free its branch here.
    services.log.error({ err: error }, "Run failed, and could not be ended in the usual way");
    await settleRun(store.db, run.id, run.attempt, { state: "finished", result: "failed" });
    await tallyResult(store.db, "failed");
  }
}

async function attemptRun(
  services: Services,
  claimed: Run,
  shutdown: AbortSignal,
): Promise<Conclusion> {
  if (claimed.crashes >= MOST_CRASHES) {
    throw new CannotContinue(
      `The worker died ${claimed.crashes} times during this run, so Forge gave up.`,
    );
  }

  const run = await followRename(services, claimed);
  const request = requestOf(run);
  const client = await services.github.open(request.repository);
  const voice = voiceOf(services, client, run);
  if (run.stopReason && !(await stateOf(services.store.db, run.id))) {
    return endBeforeStart(voice, run.requester, run.stopReason);
  }

  await makeRoom(services);
  const model = meteredModel(services, run.installationId);
  const workspace = await services.workspaces.open({
    repositoryKey: run.repositoryId,
    runId: run.id,
    identity: client.app.committer,
  });
  const stop = watchStopFlag(services.store, run);
  const disk = watchDisk(services, run.id);

  try {
    const signal = AbortSignal.any([shutdown, stop.signal, disk.signal]);
    return await runWorkflow({
      ...services,
      model,
      run,
      request,
      client,
      voice,
      workspace,
      signal,
    });
  } catch (error) {
    // An interruption can surface as the failure of whatever it cut short.
    throw isDiskFull(disk.signal.reason) ? disk.signal.reason : error;
  } finally {
    stop.end();
    disk.end();
    await workspace.dispose();
  }
}

async function runWorkflow(attempt: Attempt): Promise<Conclusion> {
  const { run, request, log } = attempt;

  try {
    if (request.repair) return await repairCi(attempt, request.repair);
    return await (run.kind === "issue" ? implementIssue(attempt) : revisePull(attempt));
  } catch (error) {
    if (error instanceof GitHubError && !error.transient) {
      await keepPatch(attempt).catch((it) => log.warn(`No patch was kept. ${messageOf(it)}`));
    }
    throw error;
  }
}

/** The stored name and clone URL are as old as the request. */
async function followRename({ github, store }: Services, run: Run): Promise<Run> {
  const request = requestOf(run);
  const repository = await github.locate(request.repository);
  if (repository.name === run.repository && repository.name === request.repository.name) return run;

  const renamed = { ...run, repository: repository.name, request: { ...request, repository } };
  await store.transaction((tx) => renameRun(tx, renamed));
  return renamed;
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
