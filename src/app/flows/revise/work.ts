import { paragraphs } from "../../../text/words.js";
import { type Attempt, begin, resume, type Started } from "../../attempt/attempt.js";
import { earlierOutcomes } from "../../publish/earlier-rounds.js";
import type { Conclusion } from "../../publish/endings.js";
import { startOfPull, workOnPull } from "../../publish/pull-branch.js";
import { refreshPull } from "../../publish/refresh-pull.js";
import { assessOutcome } from "../../report/assessment.js";
import { concernsSection } from "../../report/evidence.js";
import { briefStatus, finishedStatus } from "../../report/status.js";
import { answerReviewers } from "./answer-reviewers.js";
import { NOTHING_TO_REVISE, revisionNews, withAnswers } from "./report.js";

/** From `/forge revise` to new commits and answered reviewers. */
export async function revisePull(attempt: Attempt): Promise<Conclusion> {
  const { voice, run, request } = attempt;

  const started = (await resume(attempt)) ?? (await beginIfNeeded(attempt));
  if (!started) {
    await voice.show(`@${run.requester} ${NOTHING_TO_REVISE}`);
    return "unchanged";
  }

  const outcome = await workOnPull(started);
  if (typeof outcome === "string") return outcome;

  // Only now, with the push landed, is anything said to reviewers.
  const threadless = await answerReviewers(started, outcome);
  const isReported = outcome.work && (await refreshPull(started, outcome, outcome.work));

  const { merge } = started.recorder.state.start;
  const news = `**Done.** @${run.requester} ${revisionNews(outcome, merge && request.base)}`;
  const earlier = await earlierOutcomes(started);

  // With no work there is no report that would say what the model could not see.
  const notes = !outcome.work && concernsSection(assessOutcome(outcome));
  const told = paragraphs(withAnswers(news, threadless), notes);

  await voice.show(
    isReported
      ? withAnswers(briefStatus(news, outcome, earlier), threadless)
      : finishedStatus(told, outcome, request.config, earlier),
  );
  return outcome.work ? "published" : "unchanged";
}

async function beginIfNeeded(attempt: Attempt): Promise<Started | undefined> {
  const { task, start } = await startOfPull(attempt);
  return task.feedback.length > 0 || start.merge ? begin(attempt, task, start) : undefined;
}
