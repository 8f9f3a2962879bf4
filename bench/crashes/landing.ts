// Where in a run's life a kill landed, from what was held at the time and from the run's log.
import type { RunEvent } from "../../src/domain/events.js";

export interface Hit {
  /** When the process was dead. */
  at: number;
  /** The request that was being held, if any. */
  held: string | undefined;
}

export interface RunRow {
  id: string;
  repository: string;
  state: string;
  result: string | null;
  createdAt: string;
  finishedAt: string | null;
}

export const AFTER_THE_RUN = "after the run, or while learning";

const BY_REQUEST: Record<string, string> = {
  model: "model request",
  push: "push",
  "check run": "check run",
  "pull request": "opening the pull request",
  comment: "posting a comment",
  "comment edit": "editing the status comment",
  "thread reply": "thread reply",
  "thread resolution": "resolving a thread",
};

/** What a run is doing when this is the last that it logged. */
const BY_EVENT: Partial<Record<RunEvent["type"], string>> = {
  run_started: "set-up",
  setup_started: "set-up",
  setup_finished: "between steps",
  model_requested: "model request",
  tool_started: "tool",
  tool_finished: "between steps",
  model_replied: "between steps",
  verification_started: "verification",
  work_finished: "publishing, between writes",
};

export function landingOf(hit: Hit, run: RunRow | undefined, events: readonly RunEvent[]): string {
  if (!run || hit.at < Date.parse(run.createdAt)) return "dispatch";
  if (run.finishedAt && Date.parse(run.finishedAt) <= hit.at) return AFTER_THE_RUN;

  const last = events.findLast(({ type, at }) => type in BY_EVENT && Date.parse(at) <= hit.at);
  return BY_REQUEST[hit.held ?? ""] ?? (last && BY_EVENT[last.type]) ?? "fetching";
}
