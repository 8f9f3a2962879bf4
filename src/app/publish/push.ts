import { setTimeout as sleep } from "node:timers/promises";
import { StopRequest } from "../../domain/errors.js";
import type { Outcome, Work } from "../../domain/outcome.js";
import { parentsOf } from "../../engine/session/start.js";
import { hasCommit, wasEverHead } from "../../github/git-data.js";
import { RemoteError } from "../../workspace/remote.js";
import type { Remote } from "../../workspace/workspace.js";
import {
  fetchCommit,
  fetchHead,
  requireWanted,
  type Started,
  whyStop,
} from "../attempt/attempt.js";
import { waitAfterTry } from "../shared/transfers.js";
import { publishCheckRun } from "./publish-check.js";
import { type PushRefusal, pushSigned } from "./signed-push.js";

/** The run's outcome, naming its commits as the branch has them: signing changes their ids. */
export interface Pushed {
  ok: true;
  outcome: Outcome;
  work: Work;
}

export interface Push {
  commit: string;
  branch: string;
  /** The head that the branch must have. Without one, it must not exist. */
  expected?: string;
}

type Sent = { ok: true } | PushRefusal;

/** `denied` is also what a token gets that has just expired, or is too new. */
const MAY_PASS: PushRefusal["reason"][] = ["unreachable", "denied", "workflows_unchecked"];

const REMOVED = "Stopped, because someone took Forge's commits off the branch after its push.";

/** Pushes, if that is still wanted, and logs it. An outage is thrown, so that the queue retries. */
export async function pushWork(started: Started, push: Push): Promise<Pushed | PushRefusal> {
  const { recorder } = started;
  const { commit, branch } = push;

  if (commit === recorder.state.start.commit) {
    // The branch has it already. The log must still say which commit the report is about.
    if (!recorder.state.pushed) await recorder.record({ type: "pushed", commit, branch });
  } else if (recorder.state.pushed?.commit !== commit) {
    const result = await keepSending(started, push);
    if (!result.ok && result.reason === "unreachable") throw new RemoteError(result.detail);
    if (!result.ok) return result;

    await recordPush(started, push);
  }
  return finishPush(started);
}

async function keepSending(started: Started, push: Push): Promise<Sent> {
  const { client } = started;

  for (let tries = 0; ; tries++) {
    const remote = await client.remote("write", tries > 0);
    const why = await whyStop(started);
    if (why) return { ok: false, reason: "stopped", detail: why };

    const result = await send(started, push, remote);
    if (result.ok || (result.reason !== "stopped" && !MAY_PASS.includes(result.reason))) {
      return result;
    }

    const wait = waitAfterTry(tries, result.reason === "denied" && remote.young);
    if (wait !== undefined) await sleep(wait);

    // A push that was cut short, or whose answer was lost, may have arrived all the same.
    const fate = await fateOf(started, push);
    if (fate) return fate;
    if (wait === undefined) return result;
  }
}

async function send(started: Started, push: Push, remote: Remote): Promise<Sent> {
  const { request, workspace, signal } = started;
  const { commit, branch, expected } = push;

  try {
    return request.config.commits.signed
      ? await pushSigned(started, push, () => requireWanted(started))
      : await workspace.history.push(remote, commit, branch, { expected, signal });
  } catch (error) {
    if (!(error instanceof StopRequest)) throw error;
    return { ok: false, reason: "stopped", detail: error.message };
  }
}

/**
 * Settles a push that an earlier attempt may have made and not logged. Undefined if there was none,
 * and a refusal if a person has undone it.
 */
export async function recoverPush(
  started: Started,
  push: Push,
): Promise<Pushed | PushRefusal | undefined> {
  const { run, recorder, request } = started;
  if (recorder.state.pushed?.branch === push.branch) return finishPush(started);
  if (run.attempt === 1 || push.commit === recorder.state.start.commit) return undefined;

  const fate = await fateOf(started, push);
  // After `/forge retry`, a person's last word is to push.
  if (!fate?.ok) return request.retriedAfter === undefined ? fate : undefined;

  await recordPush(started, push);
  return finishPush(started);
}

/** Undefined if the commit never reached the branch. */
async function fateOf(started: Started, { commit, branch }: Push): Promise<Sent | undefined> {
  const { client, request, workspace } = started;
  const { signed } = request.config.commits;
  const sent = signed ? twinOf(started, commit) : commit;
  if (!sent || !(await hasCommit(client, sent))) return undefined;

  const head = await fetchHead(started, branch);
  const known = head && (!signed || (await fetchCommit(started, sent)));
  if (known && (await workspace.history.mergeBase(head, sent)) === sent) return { ok: true };

  // Where GitHub keeps no record: only a push brings it an unsigned commit.
  const removed = (await wasEverHead(client, branch, sent)) ?? !signed;
  return removed ? { ok: false, reason: "stopped", detail: REMOVED } : undefined;
}

/** What follows a logged push. It is safe to repeat. */
async function finishPush(started: Started): Promise<Pushed> {
  const { outcome } = started.recorder.state;
  if (!outcome?.work) throw new Error("The run's log has a push, but no finished work.");

  await publishCheckRun(started, outcome.work.head);
  return { ok: true, outcome, work: outcome.work };
}

/** Signed twins are stored too, so that the log holds every commit that it names. */
async function recordPush(started: Started, { commit, branch }: Push): Promise<void> {
  const { recorder, workspace } = started;
  const { start, commits } = recorder.state;
  const twin = twinOf(started, commit);
  let pack: string | undefined;

  if (twin && (await fetchCommit(started, twin))) {
    const known = [...parentsOf(start), ...commits.map(({ sha }) => sha)];
    pack = recorder.attach("pack", await workspace.history.exportPack(twin, known));
  }
  await recorder.record({ type: "pushed", commit: twin ?? commit, branch, pack });
}

/** A run may be retried with signing turned off, and its twins then go unused. */
function twinOf({ request, recorder }: Started, commit: string): string | undefined {
  return request.config.commits.signed ? recorder.state.signed?.[commit] : undefined;
}
