import { messageOf, SupersededError } from "../../domain/errors.js";
import { FLOWS } from "../../domain/flow.js";
import { createRecorder } from "../../domain/recorder.js";
import { foldEvents } from "../../domain/run-fold.js";
import { headOf } from "../../domain/run-state.js";
import { GitHubError } from "../../github/transport.js";
import { isDatabaseOutage } from "../../store/database/outage.js";
import { openEventLog } from "../../store/log/event-log.js";
import type { Store } from "../../store/open.js";
import { postponeRun, type Run } from "../../store/queries/runs.js";
import { paragraphs } from "../../text/words.js";
import { RemoteError } from "../../workspace/remote.js";
import type { Attempt } from "../attempt/attempt.js";
import { CannotContinue } from "../attempt/cannot-continue.js";
import { GiveWay } from "../attempt/give-way.js";
import { type Voice, voiceOf } from "../attempt/voice.js";
import type { Conclusion } from "../publish/endings.js";
import { tell, tellEnding } from "../publish/tell.js";
import { RETRY_HINT } from "../report/notices.js";
import { line } from "../report/sections.js";
import { enqueueRun } from "../shared/enqueue.js";
import { stateOf } from "../shared/history.js";
import { requestOf } from "../shared/request.js";
import type { Services } from "../shared/services.js";
import { DISK_FULL, isDiskFull } from "../upkeep/disk.js";

/** Attempts that an unexpected error may cost. It could be a bug, which no retry mends. */
const MOST_ERRORS = 3;

/** The delay doubles from a second, so together these come to about a day. */
const MOST_POSTPONEMENTS = 300;
const LONGEST_DELAY_SECONDS = 300;

/** Whether this is an outage, which is not the run's fault, and the run can still sit it out. */
export function canWaitOut(run: Run, error: unknown): boolean {
  const outage =
    error instanceof GitHubError ? error.transient : isDiskFull(error) || isDatabaseOutage(error);

  return (outage || error instanceof GiveWay) && run.postponements < MOST_POSTPONEMENTS;
}

/** Frees the worker, and queues the run for when the outage may be over. */
export async function postpone(services: Services, run: Run, error: unknown): Promise<void> {
  const { store, log } = services;
  const askedMs = (error instanceof GitHubError && error.waitMs) || 0;
  const backoff = Math.min(2 ** run.postponements, LONGEST_DELAY_SECONDS);
  const seconds = Math.max(backoff, Math.ceil(askedMs / 1000));

  // The one outage that Forge can speak of while it lasts.
  if (isDiskFull(error)) {
    await openVoice(services, run)
      .then((voice) => voice.show(`**Paused.** ${DISK_FULL} The run goes on when there is room.`))
      .catch((failure: unknown) => log.warn(`The status comment lags. ${messageOf(failure)}`));
  }

  await store.transaction(async (tx) => {
    await postponeRun(tx, run.id, run.attempt);
    await enqueueRun(store, tx, run, seconds);
  });
  log.warn({ err: error, seconds }, "Run postponed");
}

/** Throws if another attempt is worth making. Otherwise tells the requester, and ends the run. */
export async function giveUpOrThrow(
  services: Services,
  run: Run,
  shutdown: AbortSignal,
  error: unknown,
): Promise<Conclusion> {
  if (shutdown.aborted || !isTheEnd(run, error)) throw error;

  services.log.error({ err: error }, "Run failed");
  await explainFailure(services, run, error).catch((failure: unknown) => {
    if (canWaitOut(run, failure)) throw failure;
    services.log.error(`The failure could not be reported on GitHub. ${messageOf(failure)}`);
  });

  // Work that the log holds can go on from there.
  const isDeadEnd = error instanceof CannotContinue && !error.resumable;
  const resumable =
    !isDeadEnd && run.kind !== "verify" && (await stateOf(services.store.db, run.id));
  return resumable ? "unpublished" : "failed";
}

/** Whether no further attempt will be made after this error. */
export function isTheEnd(run: Run, error: unknown): boolean {
  if (error instanceof SupersededError || canWaitOut(run, error)) return false;
  return isFinal(error) || run.crashes + 1 >= MOST_ERRORS;
}

/** A 404 can come from a rename, which the next attempt follows. */
function isFinal(error: unknown): boolean {
  if (error instanceof GitHubError) return error.status !== 404;
  return error instanceof CannotContinue || isDiskFull(error);
}

/** The log's packs are of no use to a person, but a patch is. */
export async function keepPatch({ store, run, workspace }: Attempt): Promise<void> {
  const log = openEventLog(store, run.id, run.attempt);
  const state = foldEvents(await log.read());
  if (!state || state.commits.length === 0 || state.pushed) return;

  const recorder = createRecorder(log, state);
  const diff = await workspace.history.diff(state.start.tree, headOf(state).tree, { binary: true });
  await recorder.record({
    type: "patch_saved",
    patch: recorder.attach("patch", Buffer.from(diff)),
  });
}

async function explainFailure(services: Services, run: Run, error: unknown): Promise<void> {
  const why = reasonToShow(run, error);
  const voice = await openVoice(services, run);

  const text = paragraphs(`@${run.requester} Forge could not go on. ${why}`, RETRY_HINT);
  const saved = await patchOf(services.store, run);
  const patch = saved === undefined ? undefined : { runId: run.id, patch: saved };
  const speaker = { ...services, voice, run };

  if (FLOWS[run.kind].hasOneComment) {
    const status = (news: string): string => `**Failed.** ${news}`;
    return tellEnding(speaker, { purpose: "failure", title: "Failed", text, patch, status });
  }
  await tell(speaker, { purpose: "failure", text, patch });
  await voice.show(`**Failed.** ${why}`);
}

/** The one that this attempt has kept. An earlier one may be out of date. */
async function patchOf(store: Store, { id, attempt }: Run): Promise<string | undefined> {
  const log = openEventLog(store, id, attempt);
  const saved = (await log.read()).findLast((event) => event.type === "patch_saved");

  return saved?.attempt === attempt
    ? (await log.readAttachment(saved.patch))?.toString()
    : undefined;
}

function reasonToShow(run: Run, error: unknown): string {
  if (isDiskFull(error)) return DISK_FULL;

  // Other errors can quote queries and paths, which belong in the operator's log alone.
  return [CannotContinue, GitHubError, RemoteError].some((type) => error instanceof type)
    ? line(messageOf(error), 800)
    : `Forge met an internal error. The operator's log has it under run ${run.id}.`;
}

async function openVoice(services: Services, run: Run): Promise<Voice> {
  const { github } = services;
  return voiceOf(services, await github.open(await github.locate(requestOf(run).repository)), run);
}
