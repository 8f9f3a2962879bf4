import type { Answer } from "../../agent/tools/runtime/capabilities.js";
import type { FileChange } from "../../domain/change.js";
import { headOf } from "../../domain/run-state.js";
import { clutterDetector, namedBy } from "../policy/clutter.js";
import type { Session, WorkingSession } from "./session.js";

/** Records the agent's files. The event is staged, to be stored with the step that changed them. */
export async function takeSnapshot(
  { checkout, recorder, plannedPaths }: WorkingSession,
  paths?: readonly string[],
): Promise<Answer<{ tree: string }>> {
  const snapshot = await checkout.snapshot(
    recorder.state.unsaved ? undefined : paths,
    plannedPaths(),
  );
  if (!snapshot.ok) {
    recorder.stage({ type: "snapshot_refused", message: snapshot.message });
    return { ...snapshot, kind: "snapshot_refused" };
  }

  const { tree, pack } = snapshot;
  if (pack || tree !== recorder.state.tree || recorder.state.unsaved) {
    recorder.stage({ type: "snapshot_taken", tree, pack: pack && recorder.attach("pack", pack) });
  }
  return { ok: true, tree };
}

/** Drops what the project's build changed by itself, unless the agent has changed it since. */
export async function withoutBuildOutput<Change extends FileChange>(
  { workspace, recorder }: Session,
  tree: string,
  changes: Change[],
): Promise<Change[]> {
  const { start, builtTree } = recorder.state;
  if (!builtTree || builtTree === start.tree) return changes;

  const pathsOf = async (from: string, to: string): Promise<Set<string>> =>
    new Set((await workspace.history.changes(from, to)).map(({ path }) => path));
  const built = await pathsOf(start.tree, builtTree);
  const touched = await pathsOf(builtTree, tree);

  return changes.filter(({ path }) => !built.has(path) || touched.has(path));
}

/** The paths that still need a commit or a revert. Clutter needs neither: it is left behind. */
export async function uncommittedPaths(
  session: Session,
  tree: string,
  since = headOf(session.recorder.state).tree,
): Promise<string[]> {
  const changes = await session.workspace.history.changes(since, tree);
  const clutterOf = clutterDetector(session.startFiles.map(({ path }) => path));
  const isPlanned = namedBy(session.plannedPaths());

  return (await withoutBuildOutput(session, tree, changes))
    .filter(({ path, status }) => status !== "added" || isPlanned(path) || !clutterOf(path))
    .map(({ path }) => path);
}

/** The last commit's tree with the uncommitted work on it: what a person would be shown. */
export async function workTree(session: Session, tree: string): Promise<string> {
  const head = headOf(session.recorder.state).tree;
  return session.workspace.history.pick(head, tree, await uncommittedPaths(session, tree));
}
