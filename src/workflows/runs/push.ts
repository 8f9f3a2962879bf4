import type { Outcome, Work } from "../../core/outcome.js";
import { parentsOf } from "../../run/start.js";
import { RemoteError } from "../../workspace/remote.js";
import { publishCheckRun } from "../proof/publish-check.js";
import { pushToRemote } from "../transfers.js";
import { fetchCommit, fetchHead, type Started } from "./attempt.js";
import { type PushRefusal, pushSigned } from "./signed-push.js";

/** The run's outcome, naming its commits as the branch has them: signing changes their ids. */
export interface Pushed {
  ok: true;
  outcome: Outcome;
  work: Work;
}

/** Pushes with a token made just now, and logs it. An outage is thrown, so that the queue retries. */
export async function pushWork(
  started: Started,
  commit: string,
  branch: string,
): Promise<Pushed | PushRefusal> {
  const { workspace, client, recorder, request } = started;

  if (commit === recorder.state.start.commit) {
    // The branch has it already. The log must still say which commit the report is about.
    if (!recorder.state.pushed) await recorder.record({ type: "pushed", commit, branch });
  } else if (recorder.state.pushed?.commit !== commit) {
    const result = request.config.commits.signed
      ? await pushSigned(started, commit, branch)
      : await pushToRemote(client, workspace.history, commit, branch);
    if (!result.ok && result.reason === "unreachable") throw new RemoteError(result.detail);
    if (!result.ok) return result;

    await recordPush(started, commit, branch);
  }
  return finishPush(started);
}

/** Logs a push that reached the branch although no attempt saw it succeed. False if none did. */
export async function recoverPush(
  started: Started,
  commit: string,
  branch: string,
): Promise<boolean> {
  const { run, workspace } = started;
  const twin = twinOf(started, commit);
  if (run.attempt === 1 && !twin) return false;

  const head = await fetchHead(started, branch);
  if (!head || (twin && !(await fetchCommit(started, twin)))) {
    return false;
  }

  const sent = twin ?? commit;
  if ((await workspace.history.mergeBase(head, sent)) !== sent) return false;

  await recordPush(started, commit, branch);
  return true;
}

/** What follows a logged push. It is safe to repeat. */
export async function finishPush(started: Started): Promise<Pushed> {
  const { outcome } = started.recorder.state;
  if (!outcome?.work) throw new Error("The run's log has a push, but no finished work.");

  await publishCheckRun(started, outcome.work.head);
  return { ok: true, outcome, work: outcome.work };
}

/** Signed twins are stored too, so that the log holds every commit that it names. */
async function recordPush(started: Started, commit: string, branch: string): Promise<void> {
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
