import { shortSha } from "../../../text/words.js";
import { type Attempt, begin, resume, type Started } from "../../attempt/attempt.js";
import { earlierOutcomes } from "../../publish/earlier-rounds.js";
import { type Conclusion, endWithoutChange } from "../../publish/endings.js";
import { startOfPull, workOnPull } from "../../publish/pull-branch.js";
import { refreshPull } from "../../publish/refresh-pull.js";
import { code } from "../../report/inert.js";
import { briefStatus, finishedStatus } from "../../report/status.js";

/** From `/forge update` to a merge commit that Forge has checked. */
export async function updatePull(attempt: Attempt): Promise<Conclusion> {
  const { voice, run, request } = attempt;
  const base = code(request.base);

  const started = (await resume(attempt)) ?? (await beginIfBehind(attempt));
  if (!started) {
    await voice.show(`@${run.requester} This branch is up to date with ${base}.`);
    return "unchanged";
  }

  const outcome = await workOnPull(started);
  if (typeof outcome === "string") return outcome;
  if (!outcome.work) return endWithoutChange(started, outcome);

  const isReported = await refreshPull(started, outcome, outcome.work);
  const earlier = await earlierOutcomes(started);

  const conflicted = !!started.recorder.state.start.merge?.conflicts.length;
  const how = conflicted ? " and resolved the conflicts" : ", with no conflict";
  const news = `**Done.** @${run.requester} Merged ${base} in${how}. Pushed ${shortSha(outcome.work.head)}.`;

  // A clean merge holds no work of the model's that would need a report.
  await voice.show(
    isReported || !conflicted
      ? briefStatus(news, outcome, earlier)
      : finishedStatus(news, outcome, request.config, earlier),
  );
  return "published";
}

async function beginIfBehind(attempt: Attempt): Promise<Started | undefined> {
  const { task, start } = await startOfPull(attempt, { merge: "always" });
  return start.merge && begin(attempt, task, start);
}
