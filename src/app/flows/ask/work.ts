import { startAt } from "../../../engine/session/start.js";
import { getPull } from "../../../github/pulls.js";
import { keepEnds } from "../../../text/truncate.js";
import { paragraphs } from "../../../text/words.js";
import {
  type Attempt,
  begin,
  doTheWork,
  requireHead,
  resume,
  type Started,
} from "../../attempt/attempt.js";
import { CannotContinue } from "../../attempt/cannot-continue.js";
import type { Conclusion } from "../../publish/endings.js";
import { answerNotice, RETRY_HINT } from "../../report/notices.js";
import { line } from "../../report/sections.js";
import { shortfall } from "../../report/wording.js";
import { readRemote } from "../../shared/transfers.js";

const DIFF_ROOM = 30_000;

/** From `/forge ask` to one comment. None of the repository's code is run, so a fork's can be read. */
export async function answerQuestion(attempt: Attempt): Promise<Conclusion> {
  const { voice, run } = attempt;
  const outcome = await doTheWork((await resume(attempt)) ?? (await beginOnSubject(attempt)));
  const { ending, account } = outcome;

  if (ending.kind === "unchanged" && account) {
    await voice.notify("end", answerNotice(run.requester, outcome));
    return "unchanged";
  }

  const why = line(shortfall(outcome) ?? "The model said nothing.", 600);
  await voice.notify(
    "end",
    paragraphs(`@${run.requester} Forge has no answer. ${why}`, RETRY_HINT),
  );
  return ending.kind === "stopped" ? "stopped" : "failed";
}

async function beginOnSubject(attempt: Attempt): Promise<Started> {
  const { trigger, repository, task } = attempt.request;
  const { history } = attempt.workspace;

  const rules = await requireHead(attempt, repository.defaultBranch);
  const base = await requireHead(attempt, attempt.request.base);
  if ("issue" in trigger && trigger.issue)
    return begin(attempt, task, await startAt(history, base, rules));

  const head = await headOfPull(attempt);
  const diff = await history.diff((await history.mergeBase(base, head)) ?? base, head);
  const shown = { label: "The pull request's diff", text: keepEnds(diff, DIFF_ROOM) };

  const whole = { ...task, context: [...task.context, shown] };
  return begin(attempt, whole, await startAt(history, head, rules));
}

async function headOfPull(attempt: Attempt): Promise<string> {
  const { client, workspace, run } = attempt;
  const pull = await getPull(client, run.subject);
  if (!pull.fromFork) return requireHead(attempt, pull.head);

  const ref = `refs/pull/${pull.number}/head`;
  const head = await readRemote(client, (remote) => workspace.fetch(remote, ref));
  if (!head) throw new CannotContinue("GitHub does not have this pull request's commits.");
  return head;
}
