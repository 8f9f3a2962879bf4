// What a run cannot commit or publish is kept as a patch.

import type { Outcome } from "../../domain/outcome.js";
import { headOf } from "../../domain/run-state.js";
import { findBlockers } from "../policy/blockers.js";
import { findRedactions } from "../policy/redactions.js";
import type { RunContext, Session } from "./session.js";

const NEVER_IN_A_PATCH = new Set(["secret", "secret_file", "redacted", "file_too_large"]);

/** Those of the uncommitted `paths` that a patch may hold. */
export async function fitForPatch(session: Session, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];

  const { state } = session.recorder;
  const { history } = session.workspace;
  const base = headOf(state).tree;
  const changes = await history.inspect(base, state.tree);

  // A protected path would be blocked as such, and its secrets never looked for.
  const blockers = findBlockers(changes, { ...session.policy, refusal: () => undefined });
  blockers.push(...(await findRedactions({ history, redact: session.redact }, base, changes)));
  const unfit = new Set(
    blockers.filter(({ kind }) => NEVER_IN_A_PATCH.has(kind)).map((it) => it.path),
  );

  return paths.filter((path) => !unfit.has(path));
}

/** All that the run has changed since the tree or commit `from`, in a form that `git apply` takes. */
export async function patchSince(
  { recorder: { state }, workspace: { history } }: Pick<RunContext, "recorder" | "workspace">,
  { uncommitted = [] }: Outcome,
  from: string,
): Promise<string> {
  const tree = await history.pick(headOf(state).tree, state.tree, uncommitted);
  return history.diff(from, tree, { binary: true });
}
