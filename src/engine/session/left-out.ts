// What the agent made and no commit holds. The report names it.
import picomatch from "picomatch";
import { coveredBy, isGlob } from "../../domain/paths.js";
import { headOf } from "../../domain/run-state.js";
import { listSome } from "../../text/words.js";
import { clutterDetector, isToolOutput } from "../policy/clutter.js";
import type { Session, WorkingSession } from "./session.js";
import { withoutBuildOutput } from "./snapshots.js";

/** Notes the files in planned folders that snapshots pass over. The event is staged. */
export async function noteUnrecorded(session: WorkingSession): Promise<void> {
  const { checkout, recorder } = session;
  const planned = session.plannedPaths().filter((entry) => entry !== ".");
  const roots = planned.map((entry) => (isGlob(entry) ? picomatch.scan(entry).base || "." : entry));
  const tests = planned.map(coveredBy);
  const clutterOf = clutterDetector([]);

  // A planned package does not ask for the folder that its build fills.
  const isAskedFor = (path: string): boolean =>
    planned.some((entry) => `${entry}/`.startsWith(path)) ||
    (tests.some((covers) => covers(path)) && !(path.endsWith("/") && clutterOf(path)));

  const paths = (await checkout.unrecorded(roots)).filter(
    (path) => isAskedFor(path) && !isToolOutput(path) && !recorder.state.leftOut.has(path),
  );
  if (paths.length > 0) recorder.stage({ type: "files_left_out", paths });
}

/** `uncommitted` are the paths that the report names already. */
export async function leftOutNotes(session: Session, uncommitted: string[]): Promise<string[]> {
  const { history } = session.workspace;
  const { state } = session.recorder;
  const named = new Set(uncommitted);

  const changes = await history.changes(headOf(state).tree, state.tree);
  const clutter = (await withoutBuildOutput(session, state.tree, changes))
    .map(({ path }) => path)
    .filter((path) => !named.has(path) && !isToolOutput(path));

  const files = state.leftOut.size > 0 ? await history.listFiles(state.tree) : [];
  const recorded = new Set(files.map(({ path }) => path));
  const unrecorded = [...state.leftOut].filter((path) => !recorded.has(path));

  const note = (paths: string[], why: string): string[] =>
    paths.length > 0 ? [`Not committed, ${why}: ${listSome(paths)}.`] : [];
  return [
    ...note(clutter, "since they look like build output or scratch files"),
    ...note(unrecorded, "since git ignores them or set-up made their folder"),
  ];
}
