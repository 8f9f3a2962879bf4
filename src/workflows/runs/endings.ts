// The endings that every workflow shares. None of them is silent.
import { StopRequest } from "../../core/errors.js";
import type { Outcome } from "../../core/outcome.js";
import { currentCriteria, headOf } from "../../core/run-state.js";
import { paragraphs } from "../../core/words.js";
import { fenced } from "../../report/inert.js";
import {
  heldBackNotice,
  noChangeNotice,
  RETRY_HINT,
  shortfallLine,
  waitingNotice,
} from "../../report/notices.js";
import { line } from "../../report/sections.js";
import { finishedStatus, workingStatus } from "../../report/status.js";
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

/** Ends a run that waits or was stopped. Undefined when its work may be published. */
export async function endWithoutPublishing(
  started: Started,
  outcome: Outcome,
): Promise<Conclusion | undefined> {
  const { signal, recorder } = started;
  const { ending } = outcome;
  if (recorder.state.pushed) return undefined;

  if (ending.kind === "stopped" && ending.reason === "requested") {
    return endStopped(started, outcome, ending.detail);
  }
  if (signal.reason instanceof StopRequest)
    return endStopped(started, outcome, signal.reason.message);

  return ending.kind === "waiting" ? endWaiting(started, outcome) : undefined;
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

  if (outcome.work) await holdBack(started, outcome, line(why));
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

export async function endWithoutChange(
  { voice, run }: Started,
  outcome: Outcome,
): Promise<Conclusion> {
  const { kind } = outcome.ending;
  const headline =
    kind === "unchanged" ? "**No change.**" : `**No change.** ${shortfallLine(outcome)}`;

  await voice.show(finishedStatus(headline, outcome));
  await voice.notify("end", noChangeNotice(run.requester, outcome));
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
  const { recorder, workspace, voice, run } = started;
  const { state } = recorder;

  const patch = await workspace.history.diff(state.start.tree, headOf(state).tree, {
    binary: true,
  });
  await recorder.record({
    type: "patch_saved",
    patch: recorder.attach("patch", Buffer.from(patch)),
  });

  await voice.show(
    finishedStatus("**Stopped before publishing.** See Forge's comment below.", outcome),
  );
  await voice.notify("end", heldBackNotice(run.requester, why, { runId: run.id, patch }));
}
