// Work that a failing model cut short goes on after `/forge retry`, in the same conversation.
import type { RunEvent, RunEventBody } from "../../domain/events.js";
import { foldEvents } from "../../domain/run-fold.js";
import type { RunState } from "../../domain/run-state.js";

/** Whether the model failed when the run had come far enough to be worth going on with. */
export function wasCutShort({ outcome, plan, commits }: RunState): boolean {
  const ending = outcome?.ending;
  return ending?.kind === "failed" && ending.reason === "model" && (!!plan || commits.length > 0);
}

/** The event that takes such an ending back, if a person has asked for that since it was logged. */
export function reopeningOf(
  state: RunState,
  events: readonly RunEvent[],
  retriedAfter = 0,
): RunEventBody | undefined {
  const own = events.filter(({ agent }) => agent === state.agent);
  const end = own.findLast(({ type }) => type === "work_finished");
  if (!end || end.attempt > retriedAfter || !wasCutShort(state)) return undefined;

  // The commit that Forge then made of the unfinished work is undone. Its files stay.
  const failure = own.findLastIndex(({ type }) => type === "model_failed");
  const before = foldEvents(own.slice(0, failure + 1));
  const isSameStart = before?.start.commit === state.start.commit;

  return { type: "work_reopened", commits: isSameStart ? before.commits : state.commits };
}
