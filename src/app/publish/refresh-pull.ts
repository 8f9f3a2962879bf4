import { isVerified } from "../../domain/evidence.js";
import { FLOWS } from "../../domain/flow.js";
import type { Outcome, Work } from "../../domain/outcome.js";
import { getPull, markReady, setPullBody } from "../../github/pulls.js";
import { findPullRequest, recordPullRequest } from "../../store/queries/pull-requests.js";
import { runsOnBranch } from "../../store/queries/runs.js";
import { fetchHead, type Started } from "../attempt/attempt.js";
import { withoutOutOfDate } from "../report/out-of-date.js";
import { roomInPlaceOf, updatedPullBody } from "../report/pull-body.js";
import { roundsOn } from "../shared/history.js";
import { redactedReport } from "./pull-report.js";

/**
 * After a push, makes Forge's own pull request describe itself as it now is. People's are left
 * alone. True if the body now has the report.
 */
export async function refreshPull(
  started: Started,
  outcome: Outcome,
  work: Work,
): Promise<boolean> {
  const { store, client, run, request } = started;
  const { history } = started.workspace;

  const own = await findPullRequest(store.db, run.repositoryId, run.subject);
  if (!own?.report) return false;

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
    requester: (runs.find(({ kind }) => FLOWS[kind].opensPull) ?? run).requester,
    rounds: [first, ...later],
    changes,
    showCost: request.config.show_cost,
    room: roomInPlaceOf(pull.body, own.report),
  });
  const body = updatedPullBody(withoutOutOfDate(pull.body), own.report, report);
  await setPullBody(client, pull.number, body);

  // A draft that a person made of it is theirs to end.
  const promote = pull.draft && own.openedAsDraft && isVerified(work.evidence);
  if (promote) await markReady(client, pull);

  const isReported = body.includes(report.summary);
  await recordPullRequest(store.db, {
    ...own,
    report: isReported ? report : own.report,
    openedAsDraft: own.openedAsDraft && !promote,
  });
  return isReported;
}
