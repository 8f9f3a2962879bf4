import { StopRequest } from "../../../domain/errors.js";
import type { Start } from "../../../domain/events.js";
import type { Standing } from "../../../domain/evidence.js";
import { createRecorder } from "../../../domain/recorder.js";
import { startRun } from "../../../engine/session/start.js";
import { getPull } from "../../../github/pulls.js";
import { GitHubError } from "../../../github/transport.js";
import { setVerificationCheck } from "../../../github/verification-checks.js";
import { openEventLog } from "../../../store/log/event-log.js";
import { requestStop } from "../../../store/queries/runs.js";
import { shortSha } from "../../../text/words.js";
import {
  type Attempt,
  fetchCommit,
  requireHead,
  requireWanted,
  resume,
  type Started,
} from "../../attempt/attempt.js";
import { CannotContinue } from "../../attempt/cannot-continue.js";
import { watchForWaitingRuns } from "../../attempt/give-way.js";
import {
  type Verification,
  verificationCheck,
  verificationMarkdown,
  verificationStanding,
} from "../../report/verification.js";
import type { RunResult, Verified } from "../../shared/request.js";
import { readRemote } from "../../shared/transfers.js";
import { whyNotHere } from "./admit.js";
import { judge } from "./judge.js";
import { headMoved, stopped } from "./words.js";

const RESULTS: Record<Standing, RunResult> = {
  success: "verified",
  failure: "checks_fail",
  needs_person: "needs_person",
};

/** Asks no model, and pushes nothing. */
export async function verifyPull(attempt: Attempt): Promise<RunResult> {
  const { store, run, request } = attempt;
  const { verifies } = request;
  if (!verifies) throw new Error("A verification's request names no head.");

  // This worker may have other settings than the one that queued it.
  const refusal = whyNotHere(attempt, verifies);
  if (refusal) throw new CannotContinue(refusal);

  const waiting = verifies.unasked ? watchForWaitingRuns(store.db, run) : undefined;
  const signal = AbortSignal.any([attempt.signal, ...(waiting ? [waiting.signal] : [])]);

  try {
    await requireCurrent(attempt, verifies);
    const started = await takeUp(attempt, verifies);
    const verification = await judge({ ...started, signal }, verifies);
    waiting?.end();

    await requireCurrent(attempt, verifies);
    return await publish(attempt, verifies, verification);
  } catch (error) {
    // An interruption can surface as the failure of whatever it cut short.
    const cause = signal.aborted ? signal.reason : error;
    if (cause instanceof StopRequest) return endStopped(attempt, verifies, cause.message);
    throw cause;
  } finally {
    waiting?.end();
  }
}

/** The push that outdates it may not have been delivered yet. */
async function requireCurrent(attempt: Attempt, { head }: Verified): Promise<void> {
  await requireWanted(attempt);

  const { headSha, base } = await getPull(attempt.client, attempt.run.subject);
  if (headSha !== head || base !== attempt.request.base) throw new StopRequest(headMoved(headSha));
}

async function takeUp(attempt: Attempt, { head }: Verified): Promise<Started> {
  const { store, client, run, request, workspace } = attempt;

  // The only name that a fork's commits have in this repository. It can lag behind a push.
  await readRemote(client, (remote) => workspace.fetch(remote, `refs/pull/${run.subject}/head`));
  if (!(await fetchCommit(attempt, head))) {
    throw new CannotContinue(`GitHub does not hand out the head, ${shortSha(head)}.`);
  }

  const log = openEventLog(store, run.id, run.attempt);
  const state =
    (await resume(attempt))?.recorder.state ??
    (await startRun(log, workspace.history, request.task, await startOf(attempt, head)));

  // With no listener, since the comment waits for the verdict.
  return { ...attempt, recorder: createRecorder(log, state) };
}

async function startOf(attempt: Attempt, head: string): Promise<Start> {
  const { history } = attempt.workspace;
  const target = await requireHead(attempt, attempt.request.base);

  const base = await history.mergeBase(target, head);
  if (!base) throw new CannotContinue("The pull request shares no history with its base.");

  const tree = await history.treeOf(head);
  if (tree === (await history.treeOf(base))) {
    throw new CannotContinue("The pull request changes nothing, so there is nothing to verify.");
  }
  return { commit: head, tree, rulesCommit: target, beforeForge: base };
}

async function publish(
  { client, run, voice, log }: Attempt,
  { head }: Verified,
  verification: Verification,
): Promise<RunResult> {
  const place = { commit: head, number: run.subject, runId: run.id };

  await setVerificationCheck(client, place, verificationCheck(verification)).catch(
    (err: unknown) => {
      // An outage is waited out. After a refusal, the comment still has the report.
      if (!(err instanceof GitHubError) || err.transient) throw err;
      log.warn({ err, commit: head }, "The check run could not be published");
    },
  );
  await voice.show(verificationMarkdown(verification));

  return verification.ok ? RESULTS[verificationStanding(verification)] : "failed";
}

async function endStopped(
  { store, run, voice }: Attempt,
  { unasked }: Verified,
  why: string,
): Promise<RunResult> {
  await requestStop(store.db, run.id, why);
  if (!unasked || run.statusCommentId) await voice.show(stopped(why));
  return "stopped";
}
