import type { Start } from "../../domain/events.js";
import type { Commit } from "../../domain/plan.js";
import type { EventLog } from "../../domain/ports.js";
import type { Recorder } from "../../domain/recorder.js";
import { foldEvents } from "../../domain/run-fold.js";
import { headOf, type RunState } from "../../domain/run-state.js";
import type { Task } from "../../domain/task.js";
import type { History } from "../../workspace/workspace.js";

/** Writes the log's first event. From here on, the log alone can resume the run. */
export async function startRun(
  log: EventLog,
  history: History,
  task: Task,
  start: Start,
): Promise<RunState> {
  // The result of a merge exists nowhere else.
  const bytes = start.merge && (await history.exportPack(start.tree, parentsOf(start)));
  const attachments = bytes ? [{ name: "pack:start", bytes }] : [];

  const pack = attachments[0]?.name;
  const state = foldEvents(
    await log.append([{ type: "run_started", task, start, pack }], attachments),
  );
  if (!state) throw new Error("The log did not return the event that it was given.");
  return state;
}

export async function startAt(
  history: History,
  commit: string,
  rulesCommit = commit,
): Promise<Start> {
  return { commit, tree: await history.treeOf(commit), rulesCommit };
}

/**
 * Moves the run's commits onto a branch that has moved, after which they must be verified again.
 * Returns the paths that conflict; if there are any, nothing has changed.
 */
export async function replayOnto(
  recorder: Recorder,
  history: History,
  onto: string,
  beforeForge = recorder.state.start.beforeForge,
): Promise<string[]> {
  const old = recorder.state.start;
  const commits: Commit[] = [];
  let [oldParent, newParent] = [old.commit, onto];

  for (const commit of recorder.state.commits) {
    const { tree, conflicts } = await history.replay(oldParent, commit.sha, newParent);
    if (conflicts.length > 0) return conflicts;

    const merged = old.merge && commits.length === 0 ? [old.merge.commit] : [];
    const sha = await history.commit(tree, [newParent, ...merged], commit.message);
    commits.push({ ...commit, sha, tree });
    [oldParent, newParent] = [commit.sha, sha];
  }

  const { tree } = await history.replay(old.commit, old.tree, onto);
  const start = { ...old, commit: onto, tree, beforeForge };

  // One pack must bring both the commits and the new start's tree, so a throwaway commit joins them.
  const head = headOf({ ...recorder.state, start, commits }).sha;
  const carrier = await history.commit(tree, [head], "Carrier");
  const pack = recorder.attach("pack", await history.exportPack(carrier, parentsOf(start)));

  await recorder.record({ type: "replayed", start, commits, pack });
  return [];
}

export function parentsOf({ commit, merge }: Start): string[] {
  return merge ? [commit, merge.commit] : [commit];
}
