import { isVerified } from "../../core/evidence.js";
import type { Outcome, Work } from "../../core/outcome.js";
import { getPull, markReady, setPullBody } from "../../github/pulls.js";
import { updatedPullBody } from "../../report/pull-body.js";
import { pullReport } from "../../report/pull-request.js";
import { findPullRequest, recordPullRequest } from "../../store/pull-requests.js";
import { roundsOn } from "../history.js";
import { fetchHead, type Started } from "./attempt.js";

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

  const report = pullReport({
    issue: own.issue,
    requester: run.requester,
    rounds: [first, ...later],
    changes: fork ? await history.changes(fork, work.head) : work.changes,
  });

  const pull = await getPull(client, run.subject);
  await setPullBody(client, pull.number, updatedPullBody(pull.body, own.report, report));

  // A draft that a person made of it is theirs to end.
  const promote = pull.draft && own.openedAsDraft && isVerified(work.evidence);
  if (promote) await markReady(client, pull);

  await recordPullRequest(store.db, {
    ...own,
    report,
    openedAsDraft: own.openedAsDraft && !promote,
  });
}
