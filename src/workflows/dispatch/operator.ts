// Stop and retry, as the operator asks for them. They queue behind GitHub's deliveries for the same
// issue or pull request, so the two never race.
import { randomUUID } from "node:crypto";
import { getIssue } from "../../github/issues.js";
import { getPull } from "../../github/pulls.js";
import type { Trigger } from "../../intake/trigger.js";
import type { Db } from "../../store/db.js";
import type { Store } from "../../store/open.js";
import { getRun, latestRunFor, liveRunOnBranch, type Run } from "../../store/runs.js";
import { acceptTrigger } from "../jobs.js";
import { requestOf } from "../request.js";
import { type Dispatch, loadConfig, reply } from "./context.js";
import { alreadyOpen, openPullFor, startIssueRun } from "./issue.js";
import { whyNot } from "./revise.js";
import { queueRun, requeueRun } from "./runs.js";
import { stopRun } from "./stop.js";

type Ordered = Dispatch<Trigger & { type: "operator" }>;
export type OperatorAction = Ordered["trigger"]["action"];

/** What the operator can do with this run now, if anything. */
export async function actionFor(db: Db, run: Run): Promise<OperatorAction | undefined> {
  if (run.state !== "finished") return run.stopReason ? undefined : "stop";

  // A CI repair starts from the checks as they stand, which is what `/forge fix` looks at.
  const repeatable = run.kind !== "ci" && run.result !== "published" && run.result !== "draft";
  if (!repeatable && run.result !== "unpublished") return undefined;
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

  const refusal = await retry(dispatch, run);
  if (refusal) await reply(dispatch, `Forge did not make the operator's retry. ${refusal}`);
}

/** Repeats what was authorised, not what the issue says now. Returns why it cannot, if so. */
async function retry(dispatch: Ordered, run: Run): Promise<string | undefined> {
  const { client } = dispatch;
  const loaded = await loadConfig(client);
  if (!loaded.ok) return loaded.why;

  const { config } = loaded;
  const { trigger, task, base, covered } = requestOf(run);
  const asBefore = { ...dispatch, trigger };
  const issue = "issue" in trigger ? trigger.issue : undefined;

  if (run.result === "unpublished") {
    await requeueRun(dispatch, run);
  } else if (run.kind === "issue" && issue) {
    if (!(await getIssue(client, run.subject))?.open) return "This issue is closed.";

    const pull = await openPullFor(dispatch);
    if (pull) return alreadyOpen(pull);

    const command = trigger.type === "command" ? trigger.command : undefined;
    await startIssueRun(asBefore, issue, config, command && "text" in command ? command.text : "");
  } else {
    const refusal = whyNot(dispatch, await getPull(client, run.subject));
    if (refusal) return refusal;

    const { branch, subject } = run;
    await queueRun(asBefore, { branch, subject, config, task, base, covered });
  }
  return undefined;
}
