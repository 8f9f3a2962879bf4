import type { Start } from "./events.js";
import type { RunState } from "./run-state.js";
import { standsForFeedback } from "./task.js";

/** The newest commit with none of Forge's work: all that may have network, or excuse a failure. */
export function beforeForge(start: Start): string {
  return start.beforeForge ?? start.commit;
}

/** The ids of the criteria that are about the whole pull request, and not about this round. */
export function inheritedCriteria({ start, task, reproductions }: RunState): string[] {
  if (!start.beforeForge) return [];

  return task.criteria
    .filter((criterion) => !standsForFeedback(criterion, task.feedback))
    .filter(({ id }) => !reproductions.some(({ criterion }) => criterion === id))
    .map(({ id }) => id);
}
