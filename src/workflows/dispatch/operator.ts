// Stop and retry, as the operator asks for them. They queue behind GitHub's deliveries for the same
// issue or pull request, so the two never race.
import { randomUUID } from "node:crypto";
import { getIssue } from "../../github/issues.js";
import type { CommandTrigger, Trigger } from "../../intake/trigger.js";
import type { Db } from "../../store/db.js";
import type { Store } from "../../store/open.js";
import { getRun, latestRunFor, liveRunOnBranch, type Run } from "../../store/runs.js";
import { acceptTrigger } from "../jobs.js";
import { requestOf } from "../request.js";
import { retry } from "./commands.js";
import type { Dispatch } from "./context.js";
import { stopRun } from "./stop.js";

type Ordered = Dispatch<Trigger & { type: "operator" }>;
export type OperatorAction = Ordered["trigger"]["action"];

/** What the operator can do with this run now, if anything. */
export async function actionFor(db: Db, run: Run): Promise<OperatorAction | undefined> {
  if (run.state !== "finished") return run.stopReason ? undefined : "stop";

  if (run.result === "published" || run.result === "draft") return undefined;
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

  await retry({ ...dispatch, trigger: await asCommand(dispatch, run) });
}

/** The operator authorises nothing new, so the issue's text is the one that the run was given. */
async function asCommand(
  { client, trigger, deliveryId }: Ordered,
  run: Run,
): Promise<CommandTrigger> {
  const { repository, number, sender } = trigger;
  const asked = requestOf(run).trigger;
  const frozen = "issue" in asked ? asked.issue : undefined;
  const issue = frozen && { ...frozen, open: !!(await getIssue(client, number))?.open };

  // No comment exists, so the delivery stands in for one.
  const url = `${repository.webUrl}/issues/${number}`;
  const comment = { kind: "issue_comment", id: deliveryId, nodeId: "", url, body: "" } as const;

  const command = { name: "retry", text: "" } as const;
  return { type: "command", repository, number, sender, command, comment, issue };
}
