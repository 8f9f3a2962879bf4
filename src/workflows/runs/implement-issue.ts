import { pullRequestTitle } from "../../changes/message.js";
import { isReady, type Outcome, type Work } from "../../core/outcome.js";
import { openPullOnce } from "../../github/pulls.js";
import { draftNotice } from "../../report/notices.js";
import { newPullBody, roomBeside } from "../../report/pull-body.js";
import { finishedStatus } from "../../report/status.js";
import { houseRulesAt } from "../../run/session.js";
import { replayOnto, startAt } from "../../run/start.js";
import { recordPullRequest } from "../../store/pull-requests.js";
import { type Attempt, begin, doTheWork, requireHead, resume, type Started } from "./attempt.js";
import {
  type Conclusion,
  endPushRefused,
  endWithoutChange,
  endWithoutPublishing,
} from "./endings.js";
import { redactedReport } from "./pull-report.js";
import { pushWork } from "./push.js";

/** From a labelled issue to its pull request. */
export async function implementIssue(attempt: Attempt): Promise<Conclusion> {
  const started = (await resume(attempt)) ?? (await beginOnBase(attempt));

  for (;;) {
    const outcome = await doTheWork(started);

    const early = await endWithoutPublishing(started, outcome);
    if (early) return early;
    if (!outcome.work) return endWithoutChange(started, outcome);

    const push = await pushWork(started, outcome.work.head, started.run.branch);
    if (push.ok) return openPullRequest(started, push.outcome, push.work);

    // GitHub also refuses a new branch when the base's workflows have changed since it began.
    const mended = push.reason === "workflows" && (await catchUpWithBase(started));
    if (!mended) return endPushRefused(started, outcome, push);
  }
}

async function beginOnBase(attempt: Attempt): Promise<Started> {
  const { base, repository, task } = attempt.request;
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
  const draft = !isReady(outcome);

  const rules = await houseRulesAt(workspace.history, recorder.state.start.rulesCommit);
  const template = rules.pullRequestTemplate?.text;
  const report = redactedReport(started, {
    issue,
    requester,
    rounds: [outcome],
    changes: work.changes,
    room: roomBeside(template),
  });
  const messages = work.commits.map(({ message }) => message);

  const { number, url } = await openPullOnce(client, {
    head: branch,
    sha: work.head,
    base: request.base,
    title: pullRequestTitle(messages, request.task.goal),
    body: newPullBody(report, template),
    draft,
  });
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
  await voice.show(finishedStatus(headline, outcome));
  if (draft) await voice.notify("end", draftNotice(requester, number, outcome));

  return draft ? "draft" : "published";
}
