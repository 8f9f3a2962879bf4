import { revisedNotice, revisionNews } from "../../report/notices.js";
import { NOTHING_TO_REVISE } from "../../report/replies.js";
import { finishedStatus } from "../../report/status.js";
import { answerReviewers } from "./answer-reviewers.js";
import { type Attempt, begin, resume, type Started } from "./attempt.js";
import type { Conclusion } from "./endings.js";
import { startOfPull, workOnPull } from "./pull-branch.js";
import { refreshPull } from "./refresh-pull.js";

/** From `/forge revise` to new commits and answered reviewers. */
export async function revisePull(attempt: Attempt): Promise<Conclusion> {
  const { voice, run, request } = attempt;

  const started = (await resume(attempt)) ?? (await beginIfNeeded(attempt));
  if (!started) {
    await voice.show("**Nothing to revise.**");
    await voice.notify("end", `@${run.requester} ${NOTHING_TO_REVISE}`);
    return "unchanged";
  }

  const outcome = await workOnPull(started);
  if (typeof outcome === "string") return outcome;

  // Only now, with the push landed, is anything said to reviewers.
  const threadless = await answerReviewers(started, outcome);
  if (outcome.work) await refreshPull(started, outcome, outcome.work);

  const { merge } = started.recorder.state.start;
  const news = revisionNews(outcome, merge && request.base);
  await voice.show(finishedStatus(`**Done.** ${news}`, outcome));

  // Replies in threads notify by themselves.
  if (threadless.length > 0 || merge) {
    await voice.notify("end", revisedNotice(run.requester, news, threadless));
  }
  return outcome.work ? "published" : "unchanged";
}

async function beginIfNeeded(attempt: Attempt): Promise<Started | undefined> {
  const { task, start } = await startOfPull(attempt);
  return task.feedback.length > 0 || start.merge ? begin(attempt, task, start) : undefined;
}
