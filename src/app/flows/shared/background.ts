import { journalOf } from "../../../agent/journal.js";
import type { ContextBlock, Criterion } from "../../../domain/task.js";
import { getIssue } from "../../../github/issues.js";
import type { PullRequest } from "../../../github/pulls.js";
import { canWrite } from "../../../github/repository.js";
import { keepEnds } from "../../../text/truncate.js";
import { bullets } from "../../../text/words.js";
import type { Dispatch } from "../../dispatch/context.js";
import { issueBackground, linkedIssue } from "../../intake/linked-issue.js";
import { roundsOn } from "../../shared/history.js";

const JOURNAL_ROOM = 8000;

/** The criteria that the pull request must go on meeting, and what is known of how it came about. */
export async function background(
  { store, client, trigger }: Dispatch,
  pull: PullRequest,
): Promise<{ inherited: Criterion[]; background: ContextBlock[] }> {
  const rounds = await roundsOn(store.db, trigger.repository.id, pull.head);
  const journal = keepEnds(bullets(rounds.flatMap(journalOf)), JOURNAL_ROOM);
  const earlier = journal ? [{ label: "Journal of earlier runs", text: journal }] : [];

  // Forge's own pull request has its issue as it was authorised, and a check for each criterion.
  const origin = rounds.find(({ flow, pushed }) => flow.opensPull && pushed);
  if (origin?.outcome) {
    const latest = rounds.findLast(({ pushed }) => pushed?.branch === pull.head)?.outcome;
    const inherited = origin.outcome.criteria.map(
      (criterion) => latest?.criteria.find(({ id }) => id === criterion.id) ?? criterion,
    );
    return { inherited, background: [...origin.task.context.slice(0, 1), ...earlier] };
  }

  const number = linkedIssue(pull.body);
  const issue = number === undefined ? undefined : await getIssue(client, number);
  if (number === undefined || !issue) return { inherited: [], background: earlier };

  const trusted = issue.author !== null && (await canWrite(client, issue.author));
  const linked = issueBackground(number, { ...issue, trusted });
  return { ...linked, background: [...linked.background, ...earlier] };
}
