import { StopRequest } from "../../../domain/errors.js";
import { isReady, type Outcome, type Work } from "../../../domain/outcome.js";
import { pullRequestTitle } from "../../../engine/policy/message.js";
import { houseRulesAt } from "../../../engine/session/session.js";
import { replayOnto, startAt } from "../../../engine/session/start.js";
import { openPullOnce } from "../../../github/pulls.js";
import { recordPullRequest } from "../../../store/queries/pull-requests.js";
import {
  type Attempt,
  begin,
  doTheWork,
  requireHead,
  requireWanted,
  resume,
  type Started,
} from "../../attempt/attempt.js";
import { requirePushAllowed } from "../../attempt/branch-rules.js";
import {
  type Conclusion,
  endPushRefused,
  endStopped,
  endWithoutChange,
  endWithoutPublishing,
} from "../../publish/endings.js";
import { redactedReport } from "../../publish/pull-report.js";
import { type Pushed, pushWork, recoverPush } from "../../publish/push.js";
import { newPullBody, roomBeside } from "../../report/pull-body.js";
import { briefStatus } from "../../report/status.js";
import { draftNotice } from "./report.js";

/** From a labelled issue to its pull request. */
export async function implementIssue(attempt: Attempt): Promise<Conclusion> {
  const started = (await resume(attempt)) ?? (await beginOnBase(attempt));

  const { branch } = started.run;

  for (;;) {
    const outcome = await doTheWork(started);
    const target = outcome.work && { commit: outcome.work.head, branch };
    let push = target && (await recoverPush(started, target));

    if (!push) {
      const early = await endWithoutPublishing(started, outcome);
      if (early) return early;
      if (!target) return endWithoutChange(started, outcome);
      push = await pushWork(started, target);
    }
    if (push.ok) return openUnlessStopped(started, push);

    // GitHub also refuses a new branch when the base's workflows have changed since it began.
    const mayMend = push.reason === "workflows" || push.reason === "workflows_unchecked";
    if (!mayMend || !(await catchUpWithBase(started)))
      return endPushRefused(started, outcome, push);
  }
}

async function openUnlessStopped(started: Started, { outcome, work }: Pushed): Promise<Conclusion> {
  try {
    return await openPullRequest(started, outcome, work);
  } catch (error) {
    if (!(error instanceof StopRequest)) throw error;
    return endStopped(started, outcome, error.message);
  }
}

async function beginOnBase(attempt: Attempt): Promise<Started> {
  const { base, repository, task } = attempt.request;
  await requirePushAllowed(attempt, { creates: true });

  const rules = await requireHead(attempt, repository.defaultBranch);
  const commit = base === repository.defaultBranch ? rules : await requireHead(attempt, base);

  return begin(attempt, task, await startAt(attempt.workspace.history, commit, rules));
}

async function catchUpWithBase(started: Started): Promise<boolean> {
  const { recorder, workspace, request } = started;
  const head = await requireHead(started, request.base);
  if (head === recorder.state.start.commit) return false;

  return (await replayOnto(recorder, workspace.history, head)).length === 0;
}

async function openPullRequest(
  started: Started,
  outcome: Outcome,
  work: Work,
): Promise<Conclusion> {
  const { client, store, voice, recorder, workspace, run, request } = started;
  const { repositoryId, branch, subject: issue, requester } = run;
  const draft = !isReady(outcome) || !work.evidence?.results.some(({ role }) => role === "check");

  const rules = await houseRulesAt(workspace.history, recorder.state.start.rulesCommit);
  const template = rules.pullRequestTemplate?.text;
  const messages = work.commits.map(({ message }) => message);
  const title = pullRequestTitle(messages, request.task.goal);
  const facts = { issue, draft, title };
  const report = redactedReport(started, {
    issue,
    requester,
    rounds: [outcome],
    changes: work.changes,
    showCost: request.config.show_cost,
    room: roomBeside(template, facts),
  });

  const pull = {
    head: branch,
    sha: work.head,
    base: request.base,
    title,
    body: newPullBody(report, template, facts),
    draft,
  };
  const { number, url } = await openPullOnce(client, pull, () => requireWanted(started));
  await recordPullRequest(store.db, {
    repositoryId,
    number,
    branch,
    issue,
    report,
    openedAsDraft: draft,
  });
  await recorder.record({ type: "published", url });

  const headline = draft
    ? `**Unfinished.** Opened draft #${number}.`
    : `**Done.** Opened #${number}.`;
  await voice.show(briefStatus(headline, outcome));
  if (draft) await voice.notify("end", draftNotice(requester, number, outcome));

  return draft ? "draft" : "published";
}
