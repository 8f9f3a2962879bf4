import type { Start } from "../core/events.js";
import type { RunState } from "../core/run-state.js";

/** The newest commit with none of Forge's work: all that may have network, or excuse a failure. */
export function beforeForge(start: Start): string {
  return start.beforeForge ?? start.commit;
}

/** The tree that all of Forge's work is measured from, that of earlier rounds included. */
export function treeBeforeForge(start: Start): string {
  return start.beforeForge ?? start.tree;
}

/** The ids of the criteria that are about the whole pull request, and not about this round. */
export function inheritedCriteria({ start, task, reproductions }: RunState): string[] {
  if (!start.beforeForge) return [];

  return task.criteria
    .filter(({ text }) => !task.feedback.some(({ id }) => text.startsWith(`${id}: `)))
    .filter(({ id }) => !reproductions.some(({ criterion }) => criterion === id))
    .map(({ id }) => id);
}
