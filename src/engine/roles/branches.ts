import type { Capabilities, Refusal } from "../../agent/tools/runtime/capabilities.js";
import type { Tool } from "../../agent/tools/runtime/tool.js";
import type { Ending } from "../../domain/outcome.js";
import type { Recorder } from "../../domain/recorder.js";
import type { RunState } from "../../domain/run-state.js";
import { clip } from "../../text/truncate.js";
import { listSome } from "../../text/words.js";
import { updateDependencies } from "../session/dependencies.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot } from "../session/snapshots.js";
import { openWorktree } from "../session/worktree.js";

const CHANCES = 3;

/** While a worktree branch is open, the state's tree is the branch's, and its `base` the agent's. */
export interface Branches {
  /** The session that a call works in: with the open branch's checkout, if there is one. */
  sessionFor(recorder: Recorder): WorkingSession;
  capabilityFor(recorder: Recorder): Capabilities["branches"];
}

export async function resumeBranches(main: WorkingSession): Promise<Branches> {
  const { state } = main.recorder;
  let worktree = state.worktreeBranch && (await openWorktree(main, state.tree));

  const sessionFor = (recorder: Recorder): WorkingSession => ({
    ...main,
    recorder,
    checkout: worktree ?? main.checkout,
  });

  const capabilityFor = (recorder: Recorder): Capabilities["branches"] => ({
    async open(name, signal) {
      if (state.worktreeBranch) return stillOpen(state.worktreeBranch.name);

      const snapshot = await takeSnapshot(sessionFor(recorder));
      if (!snapshot.ok) return snapshot;

      worktree = await openWorktree({ ...main, signal }, snapshot.tree);
      recorder.stage({ type: "attempt_opened", name: main.redact(name), base: snapshot.tree });
      return { ok: true };
    },

    async finish(action, reason) {
      const branch = state.worktreeBranch;
      if (!branch) {
        return { ok: false, kind: "no_attempt", message: "No worktree branch is open." };
      }

      const adopted = action === "adopt";
      const last = adopted
        ? await takeSnapshot(sessionFor(recorder))
        : { ok: true as const, tree: state.tree };
      if (!last.ok) return last;

      const changes = await main.workspace.history.changes(branch.base, last.tree);
      const paths = changes.map(({ path }) => path);
      const tree = adopted ? last.tree : branch.base;

      // Also for a discard: a resume puts the branch's files in the agent's own checkout too.
      await main.checkout.restore(tree);

      const decision = `${adopted ? "Adopted" : "Discarded"} "${branch.name}" (${listSome(paths, 5) || "no changes"}).`;
      const summary = main.redact(`${decision} ${clip(reason, 500)}`.trim());
      recorder.stage({ type: "snapshot_taken", tree });
      recorder.stage({ type: "attempt_closed", adopted });
      recorder.stage({ type: "noted", kind: "decision", summary });

      const left = worktree;
      worktree = undefined;
      await left?.dispose();

      await updateDependencies(sessionFor(recorder), branch.base, tree);
      return { ok: true, paths };
    },
  });

  return { sessionFor, capabilityFor };
}

/** A delivery could not be discarded with the branch. */
export function permitInBranch(
  { worktreeBranch: branch }: RunState,
  tool: Tool,
): Refusal | undefined {
  return branch && tool.effect === "deliver" ? stillOpen(branch.name) : undefined;
}

/** The answer to a request to finish inside a branch. */
export async function refuseToFinish(
  recorder: Recorder,
  name: string,
): Promise<Ending | undefined> {
  if (recorder.state.refusals.filter((reason) => reason === "uncommitted").length >= CHANCES) {
    return { kind: "stopped", reason: "gate", detail: "The model left a worktree branch open." };
  }

  await recorder.record(
    { type: "gate_refused", reason: "uncommitted" },
    { type: "user_message", text: `You cannot finish. ${stillOpen(name).message}` },
  );
  return undefined;
}

function stillOpen(name: string): Refusal {
  const message = `"${name}" is still open. Adopt or discard it with finish_worktree_branch first.`;
  return { ok: false, kind: "attempt_open", message };
}
