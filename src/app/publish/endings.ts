// The endings that every flow shares. None of them is silent.
import { StopRequest } from "../../domain/errors.js";
import { needsPatch, type Outcome } from "../../domain/outcome.js";
import { currentCriteria } from "../../domain/run-state.js";
import { patchSince } from "../../engine/session/patch.js";
import { paragraphs } from "../../text/words.js";
import type { Attempt, Started } from "../attempt/attempt.js";
import { code, fenced } from "../report/inert.js";
import {
  answerNotice,
  heldBackNotice,
  heldBackReason,
  leftoverNotice,
  noChangeNotice,
  RETRY_HINT,
  waitingNotice,
} from "../report/notices.js";
import { line } from "../report/sections.js";
import { finishedStatus, SEE_BELOW, workingStatus } from "../report/status.js";
import { waitPurpose } from "../shared/enqueue.js";
import type { RunResult } from "../shared/request.js";
import type { SavedPatch } from "./offer-patch.js";
import type { PushRefusal } from "./signed-push.js";
import { tell, tellEnding } from "./tell.js";

export type Conclusion = RunResult | "waiting";

const PUSH_REFUSALS: Record<Exclude<PushRefusal["reason"], "stopped">, string> = {
  moved: "The branch is not where Forge expected it, and Forge never force-pushes.",
  workflows: "GitHub refused the push, because it would change a workflow file and Forge may not.",
  workflows_unchecked:
    "GitHub ran out of time checking that the push changes no workflow file. That lasts in a " +
    "repository with very many branches and tags: delete old ones, or set `commits.signed`, " +
    "which publishes through the API.",
  rules: "The repository's rules refused the push.",
  denied: "GitHub refused the push. Check that the App still has write access to contents.",
  unsigned: "`commits.signed` is set, and Forge could not have GitHub sign this work.",
  unreachable: "The push did not reach GitHub.",
};

const HELD_BACK = "Stopped before publishing";

const SIGN_HINT =
  "To have GitHub sign them, set `commits.signed` to `true` in `.github/forge.yml`.";

const MERGE_BY_HAND =
  "That change comes from the base branch. Merge the base in yourself, then comment `/forge revise`.";

/**
 * Ends a run that waits or was stopped. Undefined when its work may be published; what its commits
 * lack has then been saved.
 */
export async function endWithoutPublishing(
  started: Started,
  outcome: Outcome,
): Promise<Conclusion | undefined> {
  const { signal, recorder, run } = started;
  const { ending } = outcome;
  if (recorder.state.pushed) return undefined;

  if (ending.kind === "stopped" && ending.reason === "requested") {
    return endStopped(started, outcome, ending.detail);
  }
  if (signal.reason instanceof StopRequest)
    return endStopped(started, outcome, signal.reason.message);

  if (ending.kind === "waiting") return endWaiting(started, outcome);

  if (outcome.work && needsPatch(outcome)) {
    const patch = await savePatch(started, outcome, outcome.work.head);
    await tell(started, { purpose: "leftover", text: leftoverNotice(run.requester), patch });
  }
  return undefined;
}

async function endWaiting(
  { voice, run, recorder }: Started,
  outcome: Outcome,
): Promise<Conclusion> {
  const { state } = recorder;

  if (state.waiting) {
    // A request to approve the plan shows the plan itself.
    const [plan, criteria] =
      state.waiting.stage === "plan" ? [undefined, []] : [state.plan, currentCriteria(state)];
    await voice.show(workingStatus(`**Waiting for a maintainer.** ${SEE_BELOW}`, plan, criteria));
    await voice.notify(
      waitPurpose(state.waiting.seq),
      waitingNotice(run.requester, state.waiting, outcome),
    );
  }
  return "waiting";
}

export async function endStopped(
  started: Started,
  outcome: Outcome,
  why: string,
): Promise<Conclusion> {
  const { run, recorder } = started;
  const { pushed } = recorder.state;

  if (pushed) {
    const where = `No pull request was opened. The work is on the branch ${code(pushed.branch)}.`;
    await endWith(started, outcome, HELD_BACK, `@${run.requester} ${line(why)} ${where}`);
  } else if (outcome.work?.commits.length || needsPatch(outcome)) {
    await holdBack(started, outcome, line(why));
  } else {
    const text = `@${run.requester} ${line(why)} Forge had made no change.`;
    await endWith(started, outcome, "No change", text);
  }
  return "stopped";
}

export async function endBeforeStart(
  speaker: Pick<Attempt, "voice" | "run" | "redactor">,
  why: string,
): Promise<Conclusion> {
  const text = `@${speaker.run.requester} ${line(why)} Forge had not begun.`;
  await tellEnding(speaker, { purpose: "end", title: "No change", text, status: (news) => news });
  return "stopped";
}

/** Ends a run that has no commits to publish. */
export async function endWithoutChange(started: Started, outcome: Outcome): Promise<Conclusion> {
  const { run, recorder } = started;
  const { ending, account } = outcome;
  const { kind } = ending;
  const isAnswer = kind === "unchanged" && account && isQuestion(recorder.state.task.goal);

  if (needsPatch(outcome)) await holdBack(started, outcome, heldBackReason(outcome));
  else if (isAnswer)
    await endWith(started, outcome, "Answered", answerNotice(run.requester, outcome));
  else await endWith(started, outcome, "No change", noChangeNotice(run.requester, outcome));

  return kind === "unchanged" || kind === "stopped" ? kind : "failed";
}

export async function endPushRefused(
  started: Started,
  outcome: Outcome,
  { reason, detail }: PushRefusal,
): Promise<Conclusion> {
  if (reason === "stopped") return endStopped(started, outcome, detail);

  const why = paragraphs(
    PUSH_REFUSALS[reason],
    detail && fenced(detail.slice(0, 2000)),
    /signatures|signed commits/i.test(detail) && reason === "rules" && SIGN_HINT,
    reason === "workflows" && started.recorder.state.start.merge ? MERGE_BY_HAND : RETRY_HINT,
  );

  await holdBack(started, outcome, why);
  return "unpublished";
}

/** Keeps work that cannot be pushed as a patch, and says why. `why` is Markdown. */
export async function holdBack(started: Started, outcome: Outcome, why: string): Promise<void> {
  const { recorder, run } = started;
  const patch = await savePatch(started, outcome, recorder.state.start.tree);

  await endWith(started, outcome, HELD_BACK, heldBackNotice(run.requester, why), patch);
}

/** Says why the run has ended, with the report on what it had done. `text` is Markdown. */
export function endWith(
  started: Started,
  outcome: Outcome,
  title: string,
  text: string,
  patch?: SavedPatch,
): Promise<void> {
  const status = (news: string): string => finishedStatus(news, outcome, started.request.config);
  return tellEnding(started, { purpose: "end", title, text, patch, status });
}

/** Only the wording around the model's reply depends on this. */
function isQuestion(goal: string): boolean {
  return /[?？]\s*$|^\W*(?:question|how|why|what|where|which|explain)\b/i.test(goal);
}

async function savePatch(started: Started, outcome: Outcome, from: string): Promise<SavedPatch> {
  const { recorder, run } = started;
  const patch = await patchSince(started, outcome, from);

  await recorder.record({
    type: "patch_saved",
    patch: recorder.attach("patch", Buffer.from(patch)),
  });
  return { runId: run.id, patch };
}
