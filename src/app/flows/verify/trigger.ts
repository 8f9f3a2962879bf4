// The ways to a verification: `/forge verify`, "Re-run", and a new head under `verify: all`.
import type { RepositoryConfig } from "../../../config/repository.js";
import { messageOf } from "../../../domain/errors.js";
import { isBotLogin } from "../../../domain/review.js";
import { listComments } from "../../../github/comments.js";
import { getPull, type PullRequest } from "../../../github/pulls.js";
import { pullsVerifiedAt } from "../../../github/verification-checks.js";
import { markHandled } from "../../../store/queries/deliveries.js";
import { createRun, type NewRun, type Run, requestStop } from "../../../store/queries/runs.js";
import { latestVerification, verificationsOf } from "../../../store/queries/verifications.js";
import { shortSha } from "../../../text/words.js";
import { showVerification, signedBy } from "../../attempt/voice.js";
import { senderMayAct } from "../../dispatch/access.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import type { CiHint } from "../../intake/ci-triggers.js";
import type { Trigger } from "../../intake/trigger.js";
import { verificationMarkdown } from "../../report/verification.js";
import { acceptTrigger, enqueueRun } from "../../shared/enqueue.js";
import { stateOf } from "../../shared/history.js";
import { hasVerdict, type RunRequest, requestOf, type Verified } from "../../shared/request.js";
import { momentOf } from "../../shared/standing.js";
import { leftAlone } from "../shared/may-push.js";
import { isOutsiders, whyNotHere, whyNotToday } from "./admit.js";
import { headMoved, noVerdict, outOfDate, refused, verifying } from "./words.js";

interface Order {
  pull: PullRequest;
  config: RepositoryConfig;
  verifies: Verified;
  /** The pull request's previous verification. */
  last: Run | undefined;
}

/** For a sender with write access. With `onlyAt`, nothing happens if the head is another by now. */
export async function askForVerification(dispatch: Dispatch, onlyAt?: string): Promise<void> {
  const pull = await getPull(dispatch.client, dispatch.trigger.number);
  if (onlyAt && onlyAt !== pull.headSha) return;
  if (!pull.open) return reply(dispatch, leftAlone(pull));

  const loaded = await loadConfig(dispatch.client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const verifies = { head: pull.headSha, fork: pull.fromFork, unasked: false, limited: false };
  const refusal = whyNotHere(dispatch, verifies);
  if (refusal) return reply(dispatch, refusal);

  const last = await lastVerification(dispatch);

  // A bot may answer each check run by asking for the next.
  const isSettled = last?.state !== "finished" || isBotLogin(dispatch.trigger.sender);
  if (last && isSettled && isOf(last, pull)) return;

  await cancelIfOutrun(dispatch, last, pull);
  await queue(dispatch, { pull, config: loaded.config, verifies, last });
}

/** A pull request was opened, pushed to, or given another base. */
export async function onNewHead(dispatch: Dispatch): Promise<void> {
  const { client, trigger } = dispatch;

  // What Forge pushes comes with its run's own evidence.
  const loaded =
    trigger.sender === `${client.app.slug}[bot]` ? undefined : await loadConfig(client);
  const config = loaded?.ok && loaded.config.verify === "all" ? loaded.config : undefined;
  const last = await lastVerification(dispatch);
  if (!config && !last) return;

  const pull = await getPull(client, trigger.number);
  if (!pull.open) return;

  if (!last || !isOf(last, pull)) {
    await cancelIfOutrun(dispatch, last, pull);
    if (config) return verifyUnasked(dispatch, { pull, config, last });
  }

  // One that is still live speaks for itself, also as it stops.
  if (last?.state === "finished") await showWhatIsKnown(dispatch, last, pull);
}

/** A force-push can bring back a head that has been verified, and then its report holds again. */
async function showWhatIsKnown(dispatch: Dispatch, last: Run, pull: PullRequest): Promise<void> {
  const { store, client, settings } = dispatch;
  const all = await verificationsOf(store.db, last.repositoryId, pull.number);
  const run = all.find((it) => isAt(it, pull));
  if (!run) return amend(dispatch, last, outOfDate(pull.headSha));

  // After a late delivery, the comment is still that run's own, and may say why it failed.
  const comments = await listComments(client, pull.number);
  if (comments.some(({ id, body }) => id === last.statusCommentId && body.includes(run.id))) return;

  const evidence = hasVerdict(run) && (await stateOf(store.db, run.id))?.evidence;
  const text = evidence ? verificationMarkdown({ ok: true, evidence }) : noVerdict(pull.headSha);
  await amend(dispatch, last, signedBy(run, settings, text));
}

/** "Re-run" names only a commit. It is passed on to queue behind its pull request's deliveries. */
export async function onRerequest(
  { store, client, deliveryId }: Pick<Dispatch, "store" | "client" | "deliveryId">,
  { repository, sha, app, rerequested, sender }: CiHint,
): Promise<void> {
  if (!rerequested || !sender || app !== client.app.slug) return;

  for (const number of await pullsVerifiedAt(client, sha)) {
    const trigger: Trigger = { type: "verify_again", repository, number, sender, sha };
    const delivery = { id: `${deliveryId}/verify/${number}`, event: "check_run", trigger };
    await store.transaction((tx) => acceptTrigger(store, tx, delivery));
  }
}

export async function onVerifyAgain(
  dispatch: Dispatch<Trigger & { type: "verify_again" }>,
): Promise<void> {
  if (!(await senderMayAct(dispatch, { silent: true }))) return;
  await askForVerification(dispatch, dispatch.trigger.sha);
}

export function lastVerification({ store, trigger }: Dispatch): Promise<Run | undefined> {
  return latestVerification(store.db, trigger.repository.id, trigger.number);
}

function isAt(run: Run, { headSha, base }: PullRequest): boolean {
  const request = requestOf(run);
  return request.verifies?.head === headSha && request.base === base;
}

/** Whether it gave, or will give, a verdict on the pull request as it is now. */
function isOf(run: Run, pull: PullRequest): boolean {
  const isCutShort = run.stopReason || run.result === "stopped";
  return !isCutShort && isAt(run, pull);
}

async function cancelIfOutrun(
  { store }: Dispatch,
  last: Run | undefined,
  { headSha }: PullRequest,
): Promise<void> {
  if (last) await requestStop(store.db, last.id, headMoved(headSha));
}

async function verifyUnasked(dispatch: Dispatch, order: Omit<Order, "verifies">): Promise<void> {
  const { client, trigger } = dispatch;
  const { pull } = order;

  const limited = await isOutsiders(client, pull, trigger.sender);
  const verifies = { head: pull.headSha, fork: pull.fromFork, unasked: true, limited };
  const refusal = whyNotHere(dispatch, verifies) ?? (await queue(dispatch, { ...order, verifies }));

  if (refusal) await showVerification(client, pull.number, refused(pull.headSha, refusal));
}

/** Returns why not, if the author has had the day's share. */
async function queue(dispatch: Dispatch, order: Order): Promise<string | undefined> {
  const { store, settings, deliveryId, log } = dispatch;
  const { pull, verifies, last } = order;
  const fields = newRun(dispatch, order);

  // Before the run exists, so that the worker never races it.
  await amend(dispatch, last, verifying(pull.headSha));

  return store.transaction(async (tx) => {
    const refusal = verifies.limited && (await whyNotToday(tx, settings, fields));
    if (refusal) return refusal;

    const run = await createRun(tx, fields);
    if (!run)
      throw new Error("This head's last verification is still stopping. The next try waits.");

    await enqueueRun(store, tx, run);
    await markHandled(tx, deliveryId);
    log.info({ run: run.id, head: pull.headSha }, "Verification queued");
    return undefined;
  });
}

function newRun(dispatch: Dispatch, { pull, config, verifies, last }: Order): NewRun {
  const { trigger, deliveryId, receivedAt } = dispatch;
  const { repository, sender } = trigger;

  const request: RunRequest = {
    deliveryId,
    trigger,
    repository,
    config,
    task: { kind: "verify", goal: pull.title, context: [], criteria: [], feedback: [] },
    base: pull.base,
    covered: [],
    asked: { ...momentOf(trigger, receivedAt), labelled: false },
    verifies,
  };

  return {
    repositoryId: repository.id,
    repository: repository.name,
    installationId: repository.installationId,
    kind: "verify",
    requester: (verifies.unasked && pull.author) || sender,
    // No branch can have this name, so a verification and a run never wait for each other.
    branch: `#${pull.number} at ${shortSha(pull.headSha)}`,
    subject: pull.number,
    request,
    statusCommentId: last?.statusCommentId ?? undefined,
  };
}

/** Only where the comment exists: a new one would notify people before there is anything to read. */
async function amend(
  { client, log }: Dispatch,
  last: Run | undefined,
  text: string,
): Promise<void> {
  if (!last?.statusCommentId) return;

  await showVerification(client, last.subject, text, last.statusCommentId).catch((error: unknown) =>
    log.warn(`The verification's comment lags. ${messageOf(error)}`),
  );
}
