// The three ways in which a commit comes to be watched: a CI event, the label and `/forge fix`.
import { pullsAt, readChecks } from "../../github/checks.js";
import { getPull, type PullRequest } from "../../github/pulls.js";
import type { CiHint, PullLabelled } from "../../intake/ci/triggers.js";
import type { CommandTrigger, Trigger } from "../../intake/trigger.js";
import { AFTER_LIVE_RUN, ALREADY_REPAIRING, STILL_RUNNING } from "../../report/ci.js";
import { findOptIn, forgetOptIn, type NewWatch, recordOptIn, watchesOf } from "../../store/ci.js";
import type { Db } from "../../store/db.js";
import { findPullRequest } from "../../store/pull-requests.js";
import { liveRunOnBranch, runsOnBranch } from "../../store/runs.js";
import { type Dispatch, loadConfig, reply, sameLabel, senderMayAct } from "../dispatch/context.js";
import { whyNot } from "../dispatch/revise.js";
import { sendToRun } from "../dispatch/runs.js";
import { watchCommit } from "./watch.js";

export async function onCiHint(
  { store, client }: Pick<Dispatch, "store" | "client">,
  { repository, sha, failed, app }: CiHint,
): Promise<void> {
  if (app === client.app.slug) return;

  const watches: NewWatch[] = await watchesOf(store.db, repository.id, sha);

  for (const { number, head: branch } of failed ? await pullsAt(client, sha) : []) {
    if (watches.some(({ pullNumber }) => pullNumber === number)) continue;

    const requester = await patronOf(store.db, repository.id, number);
    if (requester) {
      watches.push({ repositoryId: repository.id, pullNumber: number, sha, branch, requester });
    }
  }

  for (const watch of watches) {
    await watchCommit({ store, repository }, { ...watch, asked: undefined });
  }
}

/** Who brought Forge to this pull request, if anyone did. */
async function patronOf(db: Db, repositoryId: string, number: number): Promise<string | undefined> {
  const optIn = await findOptIn(db, repositoryId, number);
  if (optIn) return optIn.login;

  const own = await findPullRequest(db, repositoryId, number);
  const runs = own ? await runsOnBranch(db, repositoryId, own.branch) : [];
  return runs[0]?.requester;
}

export async function onPullLabelled(dispatch: Dispatch<PullLabelled>): Promise<void> {
  const { store, client, trigger } = dispatch;
  const { repository, number, label, sender } = trigger;

  const loaded = await loadConfig(client);
  if (!sameLabel(label, loaded.label) || !(await senderMayAct(dispatch))) return;

  const pull = await getPull(client, number);
  const refusal = whyNot(dispatch, pull);
  if (refusal) return reply(dispatch, refusal);

  const optIn = { repositoryId: repository.id, pullNumber: number, label, login: sender };
  await recordOptIn(store.db, optIn);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  // CI may be red already, and then no event will come.
  await watchCommit({ store, repository }, headOf(dispatch, pull));
}

export async function forgetLabel({
  store,
  trigger: { repository, number, label },
}: Dispatch<Trigger & { type: "label_removed" }>): Promise<void> {
  const optIn = await findOptIn(store.db, repository.id, number);
  if (optIn && sameLabel(label, optIn.label)) await forgetOptIn(store.db, repository.id, number);
}

export async function askForFix(dispatch: Dispatch<CommandTrigger>, text: string): Promise<void> {
  const { store, client, trigger } = dispatch;
  const { repository } = trigger;
  if (trigger.issue) {
    return reply(dispatch, "That command is for pull requests. On an issue, use `/forge run`.");
  }

  const pull = await getPull(client, trigger.number);
  const refusal = whyNot(dispatch, pull);
  if (refusal) return reply(dispatch, refusal);

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const live = await liveRunOnBranch(store.db, repository.id, pull.head);
  if (live?.kind === "ci" && !live.stopReason) {
    if (!text) return reply(dispatch, ALREADY_REPAIRING);
    if (await sendToRun(dispatch, live.id, { kind: "instruction", text })) return;
  } else if (live) {
    await reply(dispatch, AFTER_LIVE_RUN);
  } else {
    const { checks, pending } = await readChecks(client, pull.headSha);
    if (pending && !checks.some(({ state }) => state === "failed")) {
      await reply(dispatch, STILL_RUNNING);
    }
  }

  await watchCommit({ store, repository }, { ...headOf(dispatch, pull), asked: trigger });
}

function headOf({ trigger }: Dispatch, pull: PullRequest): NewWatch {
  return {
    repositoryId: trigger.repository.id,
    pullNumber: pull.number,
    sha: pull.headSha,
    branch: pull.head,
    requester: trigger.sender,
  };
}
