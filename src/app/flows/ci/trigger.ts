// The three ways in which a commit comes to be watched: a CI event, the label and `/forge fix`.

import { FLOWS } from "../../../domain/flow.js";
import { pullsAt, readChecks } from "../../../github/checks.js";
import { sameLabel } from "../../../github/labels.js";
import { getPull, type PullRequest } from "../../../github/pulls.js";
import { restateCheckRuns } from "../../../github/rerequests.js";
import type { Db } from "../../../store/database/db.js";
import {
  findOptIn,
  forgetOptIn,
  type NewWatch,
  recordOptIn,
  watchesOf,
} from "../../../store/queries/ci.js";
import { findPullRequest } from "../../../store/queries/pull-requests.js";
import { liveRunOnBranch, runsOnBranch } from "../../../store/queries/runs.js";
import { senderMayAct } from "../../dispatch/access.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import { sendToRun } from "../../dispatch/queue-run.js";
import type { CiHint, PullLabelled } from "../../intake/ci-triggers.js";
import type { CommandTrigger, Trigger } from "../../intake/trigger.js";
import { labelStands } from "../../shared/standing.js";
import { mayPush } from "../shared/may-push.js";
import { AFTER_LIVE_RUN, ALREADY_REPAIRING, STILL_RUNNING } from "./report.js";
import { watchCommit } from "./watch.js";

export async function onCiHint(
  { store, client }: Pick<Dispatch, "store" | "client">,
  { repository, sha, failed, app, rerequested }: CiHint,
): Promise<void> {
  if (app === client.app.slug) return rerequested ? restateCheckRuns(client, sha) : undefined;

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
  if (!(await labelStands(client, trigger, pull, label))) return;

  if (!(await mayPush(dispatch, pull))) return;

  const optIn = { repositoryId: repository.id, pullNumber: number, label, login: sender };
  await recordOptIn(store.db, optIn);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  // CI may be red already, and then no event will come.
  await watchCommit({ store, repository }, headOf(dispatch, pull));
}

export async function forgetLabel({
  store,
  client,
  trigger: { repository, number, label },
}: Dispatch<Trigger & { type: "label_removed" }>): Promise<void> {
  const optIn = await findOptIn(store.db, repository.id, number);
  if (!optIn || !sameLabel(label, optIn.label)) return;

  // Someone who may not opt in can have put it back.
  const pull = await getPull(client, number);
  const isBack = await labelStands(client, { number, sender: optIn.login }, pull, label);
  if (!isBack) await forgetOptIn(store.db, repository.id, number);
}

export async function askForFix(dispatch: Dispatch<CommandTrigger>, text: string): Promise<void> {
  const { store, client, trigger } = dispatch;
  const { repository } = trigger;

  const pull = await getPull(client, trigger.number);
  if (!(await mayPush(dispatch, pull))) return;

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const live = await liveRunOnBranch(store.db, repository.id, pull.head);
  if (live && FLOWS[live.kind].repairsCi && !live.stopReason) {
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
