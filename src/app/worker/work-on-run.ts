import { messageOf, StopRequest, SupersededError } from "../../domain/errors.js";
import type { Store } from "../../store/open.js";
import {
  claimRun,
  getRun,
  type Run,
  renameRun,
  requestStop,
  settleRun,
} from "../../store/queries/runs.js";
import { tallyResult } from "../../store/queries/tallies.js";
import type { ActiveJob } from "../../store/queue/jobs.js";
import { type Attempt, resume } from "../attempt/attempt.js";
import { CannotContinue } from "../attempt/cannot-continue.js";
import { voiceOf } from "../attempt/voice.js";
import { FLOW_WORK } from "../flows/index.js";
import { reachOf } from "../flows/verify/admit.js";
import { type Conclusion, endBeforeStart } from "../publish/endings.js";
import { stateOf } from "../shared/history.js";
import { requestOf } from "../shared/request.js";
import type { Services } from "../shared/services.js";
import { reasonToStop } from "../shared/standing.js";
import { meteredModel } from "../upkeep/allowance.js";
import { isDiskFull, makeRoom, watchDisk } from "../upkeep/disk.js";
import { MOST_CRASHES, withRecentCrashes } from "./crashes.js";
import { canWaitOut, giveUpOrThrow, isTheEnd, keepPatch, postpone } from "./failure.js";
import { settle } from "./settle.js";

const STOP_POLL_MS = 500;

/** One job of the `runs` queue. When this throws, the queue tries again and the run resumes. */
export async function workOnRun(shared: Services, job: ActiveJob<"runs">): Promise<void> {
  const { store } = shared;
  const claimed = await claimRun(store.db, job.runId);
  if (!claimed) return;

  const run = await withRecentCrashes(store.db, claimed);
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
  const { db } = services.store;
  const begun = await stateOf(db, claimed.id);

  // One more attempt only saves the work as a patch, and even that may be what kills the worker.
  if (claimed.crashes >= MOST_CRASHES + (begun ? 1 : 0)) throw tooManyCrashes(claimed);

  const renamed = await followRename(services, claimed);
  const request = requestOf(renamed);
  const client = await services.github.open(request.repository);
  const voice = voiceOf(services, client, renamed);

  const stopReason = (await reasonToStop({ db, client }, renamed)) ?? null;
  if (stopReason) await requestStop(db, renamed.id, stopReason);
  if (stopReason && !begun && !request.verifies)
    return endBeforeStart({ ...services, voice, run: renamed }, stopReason);

  const run = { ...renamed, stopReason };
  await makeRoom(services);
  const model = meteredModel(services, run.installationId);
  const reach = await reachOf(client, request.verifies);
  const workspace = await services.workspaces.open({
    repositoryKey: reach.repositoryKey,
    runId: run.id,
    identity: client.app.committer,
  });
  const stop = watchStopFlag(services.store, run);
  const disk = watchDisk(services, run.id);

  try {
    const signal = AbortSignal.any([shutdown, stop.signal, disk.signal]);
    return await runFlow({
      ...services,
      model,
      run,
      request,
      client: reach.client,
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

async function runFlow(attempt: Attempt): Promise<Conclusion> {
  const { run, log } = attempt;

  try {
    if (run.crashes >= MOST_CRASHES) {
      await resume(attempt);
      throw tooManyCrashes(run);
    }
    return await FLOW_WORK[run.kind](attempt);
  } catch (error) {
    if (isTheEnd(run, error)) {
      await keepPatch(attempt).catch((it) => log.warn(`No patch was kept. ${messageOf(it)}`));
    }
    throw error;
  }
}

function tooManyCrashes({ crashes }: Run): CannotContinue {
  const message = `The worker died ${crashes} times in a row without getting further, so Forge gave up.`;
  return new CannotContinue(message, { resumable: true });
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
