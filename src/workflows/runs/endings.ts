// The endings that every workflow shares. None of them is silent.
import { StopRequest } from "../../core/errors.js";
import { needsPatch, type Outcome } from "../../core/outcome.js";
import { currentCriteria } from "../../core/run-state.js";
import { paragraphs } from "../../core/words.js";
import { fenced } from "../../report/inert.js";
import {
  heldBackNotice,
  heldBackReason,
  leftoverNotice,
  noChangeNotice,
  RETRY_HINT,
  type SavedPatch,
  shortfallLine,
  waitingNotice,
} from "../../report/notices.js";
import { line } from "../../report/sections.js";
import { finishedStatus, workingStatus } from "../../report/status.js";
import { patchSince } from "../../run/patch.js";
import { waitPurpose } from "../jobs.js";
import type { RunResult } from "../request.js";
import type { Started } from "./attempt.js";
import type { PushRefusal } from "./signed-push.js";
import type { Voice } from "./voice.js";

export type Conclusion = RunResult | "waiting";

const PUSH_REFUSALS: Record<PushRefusal["reason"], string> = {
  moved: "The branch has commits that Forge does not have, and Forge never force-pushes.",
  workflows: "GitHub refused the push, because it would change a workflow file and Forge may not.",
  rules: "The repository's rules refused the push.",
  denied: "GitHub refused the push. Check that the App still has write access to contents.",
  unsigned: "`commits.signed` is set, and Forge could not have GitHub sign this work.",
  unreachable: "The push did not reach GitHub.",
};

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
  const { signal, recorder, voice, run } = started;
  const { ending } = outcome;
  if (recorder.state.pushed) return undefined;

  if (ending.kind === "stopped" && ending.reason === "requested") {
    return endStopped(started, outcome, ending.detail);
  }
  if (signal.reason instanceof StopRequest)
    return endStopped(started, outcome, signal.reason.message);

  if (ending.kind === "waiting") return endWaiting(started, outcome);

  if (outcome.work && needsPatch(outcome)) {
    const saved = await savePatch(started, outcome, outcome.work.head);
    await voice.notify("leftover", leftoverNotice(run.requester, saved));
  }
  return undefined;
}

async function endWaiting(
  { voice, run, recorder }: Started,
  outcome: Outcome,
): Promise<Conclusion> {
  const { state } = recorder;

  if (state.waiting) {
    const headline = "**Waiting for a maintainer.** See Forge's comment below.";
    await voice.show(workingStatus(headline, state.plan, currentCriteria(state)));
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
  const { voice, run } = started;

  if (outcome.work?.commits.length || needsPatch(outcome))
    await holdBack(started, outcome, line(why));
  else {
    await voice.show(finishedStatus(`**No change.** ${line(why)}`, outcome));
    await voice.notify("end", `@${run.requester} ${line(why)} Forge had made no change.`);
  }
  return "stopped";
}

export async function endBeforeStart(
  voice: Voice,
  requester: string,
  why: string,
): Promise<Conclusion> {
  await voice.show(`**No change.** ${line(why)}`);
  await voice.notify("end", `@${requester} ${line(why)} Forge had not begun.`);
  return "stopped";
}

/** Ends a run that has no commits to publish. */
export async function endWithoutChange(started: Started, outcome: Outcome): Promise<Conclusion> {
  const { voice, run } = started;
  const { kind } = outcome.ending;

  if (needsPatch(outcome)) await holdBack(started, outcome, heldBackReason(outcome));
  else {
    const why = kind === "unchanged" ? "" : ` ${shortfallLine(outcome)}`;
    await voice.show(finishedStatus(`**No change.**${why}`, outcome));
    await voice.notify("end", noChangeNotice(run.requester, outcome));
  }
  return kind === "unchanged" || kind === "stopped" ? kind : "failed";
}

export async function endPushRefused(
  started: Started,
  outcome: Outcome,
  { reason, detail }: PushRefusal,
): Promise<Conclusion> {
  const why = paragraphs(
    PUSH_REFUSALS[reason],
    detail && fenced(detail.slice(0, 2000)),
    reason === "workflows" && started.recorder.state.start.merge ? MERGE_BY_HAND : RETRY_HINT,
  );

  await holdBack(started, outcome, why);
  return "unpublished";
}

/** Keeps work that cannot be pushed as a patch, and says why. `why` is Markdown. */
export async function holdBack(started: Started, outcome: Outcome, why: string): Promise<void> {
  const { recorder, voice, run } = started;
  const saved = await savePatch(started, outcome, recorder.state.start.tree);

  await voice.show(
    finishedStatus("**Stopped before publishing.** See Forge's comment below.", outcome),
  );
  await voice.notify("end", heldBackNotice(run.requester, why, saved));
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
