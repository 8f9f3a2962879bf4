import { isVerified } from "../../core/evidence.js";
import type { Outcome, Work } from "../../core/outcome.js";
import { getPull, markReady, setPullBody } from "../../github/pulls.js";
import { withoutOutOfDate } from "../../report/out-of-date.js";
import { roomInPlaceOf, updatedPullBody } from "../../report/pull-body.js";
import { findPullRequest, recordPullRequest } from "../../store/pull-requests.js";
import { runsOnBranch } from "../../store/runs.js";
import { roundsOn } from "../history.js";
import { fetchHead, type Started } from "./attempt.js";
import { redactedReport } from "./pull-report.js";

/** After a push, makes Forge's own pull request describe itself as it now is. People's are left alone. */
export async function refreshPull(started: Started, outcome: Outcome, work: Work): Promise<void> {
  const { store, client, run, request } = started;
  const { history } = started.workspace;

  const own = await findPullRequest(store.db, run.repositoryId, run.subject);
  if (!own?.report) return;

  const [first = outcome, ...later] = (await roundsOn(store.db, run.repositoryId, run.branch))
    .filter(({ pushed }) => pushed?.branch === run.branch)
    .flatMap((round) => round.outcome ?? []);
  const base = await fetchHead(started, request.base);
  const fork = base && (await history.mergeBase(base, work.head));
  const changes = fork ? await history.changes(fork, work.head) : work.changes;
  const runs = await runsOnBranch(store.db, run.repositoryId, run.branch);

  // Read last, so that a person's edit has the least time to be overwritten.
  const pull = await getPull(client, run.subject);
  const report = redactedReport(started, {
    issue: own.issue,
    requester: (runs.find(({ kind }) => kind === "issue") ?? run).requester,
    rounds: [first, ...later],
    changes,
    room: roomInPlaceOf(pull.body, own.report),
  });
  const body = updatedPullBody(withoutOutOfDate(pull.body), own.report, report);
  await setPullBody(client, pull.number, body);

  // A draft that a person made of it is theirs to end.
  const promote = pull.draft && own.openedAsDraft && isVerified(work.evidence);
  if (promote) await markReady(client, pull);

  await recordPullRequest(store.db, {
    ...own,
    report: body.includes(report.summary) ? report : own.report,
    openedAsDraft: own.openedAsDraft && !promote,
  });
}
