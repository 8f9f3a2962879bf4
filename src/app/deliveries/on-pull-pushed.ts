import { getPull, setPullBody } from "../../github/pulls.js";
import { findPullRequest } from "../../store/queries/pull-requests.js";
import { liveRunOnBranch } from "../../store/queries/runs.js";
import type { Dispatch } from "../dispatch/context.js";
import { resetRepairs } from "../flows/ci/lineage.js";
import { onNewHead } from "../flows/verify/trigger.js";
import type { Trigger } from "../intake/trigger.js";
import { markedOutOfDate, withoutOutOfDate } from "../report/out-of-date.js";
import { BODY_LIMIT } from "../report/pull-body.js";
import { roundsOn } from "../shared/history.js";

export async function onPullPushed(
  dispatch: Dispatch<Trigger & { type: "pull_pushed" }>,
): Promise<void> {
  const { store, trigger } = dispatch;
  const { repository, number, personsHead } = trigger;

  if (personsHead) await resetRepairs(store.db, repository.id, number, personsHead);
  await markReport(dispatch);
  await onNewHead(dispatch);
}

/** After any push to Forge's own pull request, says whether the report still describes its head. */
async function markReport({ store, client, trigger }: Dispatch): Promise<void> {
  const repositoryId = trigger.repository.id;
  const own = await findPullRequest(store.db, repositoryId, trigger.number);
  if (!own?.report) return;

  const live = await liveRunOnBranch(store.db, repositoryId, own.branch);

  // Deliveries come late and out of order, so only the pull request as it is now counts.
  const pull = await getPull(client, trigger.number);
  const rounds = await roundsOn(store.db, repositoryId, own.branch);
  const measured = rounds.findLast(({ pushed }) => pushed?.branch === own.branch)?.pushed?.commit;
  if (!measured) return;

  // The run that made this push writes a new report, and must not be raced for the body.
  const head = pull.headSha;
  const { outcome, signed = {} } = rounds.at(-1) ?? {};
  if (live && [outcome?.work?.head, ...Object.values(signed)].includes(head)) return;

  const body =
    head === measured ? withoutOutOfDate(pull.body) : markedOutOfDate(pull.body, measured, head);
  if (body !== pull.body && body.length <= BODY_LIMIT) await setPullBody(client, pull.number, body);
}
