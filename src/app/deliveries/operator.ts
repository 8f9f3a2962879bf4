// Stop and retry, as the operator asks for them. They queue behind GitHub's deliveries for the same
// issue or pull request, so the two never race.
import { randomUUID } from "node:crypto";
import { FLOWS } from "../../domain/flow.js";
import { getIssue } from "../../github/issues.js";
import type { Db } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import { getRun, latestRunFor, liveRunOnBranch, type Run } from "../../store/queries/runs.js";
import { retry } from "../commands/retry.js";
import { obey } from "../commands/shared/slash-command.js";
import type { Dispatch } from "../dispatch/context.js";
import { stopRun } from "../dispatch/stop-run.js";
import type { CommandTrigger, Trigger } from "../intake/trigger.js";
import { acceptTrigger } from "../shared/enqueue.js";
import { requestOf } from "../shared/request.js";

type Ordered = Dispatch<Trigger & { type: "operator" }>;
export type OperatorAction = Ordered["trigger"]["action"];

/** What the operator can do with this run now, if anything. */
export async function actionFor(db: Db, run: Run): Promise<OperatorAction | undefined> {
  if (run.state !== "finished") return run.stopReason ? undefined : "stop";

  const openedDraft = run.result === "draft" && FLOWS[run.kind].opensPull;
  if (run.result === "published" || openedDraft) return undefined;
  if (await liveRunOnBranch(db, run.repositoryId, run.branch)) return undefined;

  const latest = await latestRunFor(db, run.repositoryId, run.subject);
  return latest?.id === run.id ? "retry" : undefined;
}

/** Replies go to whoever asked for the run: the operator has no name on GitHub. */
export function order(store: Store, run: Run, action: OperatorAction): Promise<void> {
  const trigger: Trigger = {
    type: "operator",
    repository: requestOf(run).repository,
    number: run.subject,
    sender: run.requester,
    runId: run.id,
    action,
  };

  return store.transaction((tx) =>
    acceptTrigger(store, tx, { id: `operator/${randomUUID()}`, event: "operator", trigger }),
  );
}

export async function onOperatorOrder(dispatch: Ordered): Promise<void> {
  const { store, trigger } = dispatch;
  const run = await getRun(store.db, trigger.runId);

  // The run may have moved on while the order was queued, as after a second click.
  if (!run || (await actionFor(store.db, run)) !== trigger.action) return;
  if (trigger.action === "stop") return stopRun(dispatch, run, "Stopped by the operator.");

  await obey(retry, { ...dispatch, trigger: await asCommand(dispatch, run) }, "");
}

/** The operator authorises nothing new, so the issue's text is the one that the run was given. */
async function asCommand(
  { client, trigger, deliveryId, receivedAt }: Ordered,
  run: Run,
): Promise<CommandTrigger> {
  const { repository, number, sender } = trigger;
  const asked = requestOf(run).trigger;

  // A revision can be asked for on the issue, but its run and its retry are on the pull request.
  const frozen = FLOWS[run.kind].subject === "issue" && "issue" in asked ? asked.issue : undefined;
  const now = frozen && (await getIssue(client, number));
  const issue = frozen && { ...frozen, open: !!now?.open, labels: now?.labels };

  // No comment exists, so the delivery stands in for one.
  const url = `${repository.webUrl}/issues/${number}`;
  const createdAt = receivedAt.toISOString();
  const comment = {
    kind: "issue_comment",
    id: deliveryId,
    nodeId: "",
    url,
    body: "",
    createdAt,
  } as const;

  const command = { name: retry.name, text: "" };
  return { type: "command", repository, number, sender, command, comment, issue };
}
