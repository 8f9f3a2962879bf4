import type { Ending } from "../core/outcome.js";
import type { Recorder } from "../core/recorder.js";
import type { RunState } from "../core/run-state.js";
import { clip } from "../core/truncate.js";
import { listSome } from "../core/words.js";
import type { Capabilities, Refusal } from "../tools/runtime/capabilities.js";
import type { Tool } from "../tools/runtime/tool.js";
import { updateDependencies } from "./dependencies.js";
import type { WorkingSession } from "./session.js";
import { takeSnapshot } from "./snapshots.js";
import { openWorktree } from "./worktree.js";

const CHANCES = 3;

/** While an attempt is open, the state's tree is the attempt's, and `attempt.base` the agent's own. */
export interface Attempts {
  /** The session that a call works in: with the open attempt's checkout, if there is one. */
  sessionFor(recorder: Recorder): WorkingSession;
  capabilityFor(recorder: Recorder): Capabilities["attempts"];
}

export async function resumeAttempts(main: WorkingSession): Promise<Attempts> {
  const { state } = main.recorder;
  let worktree = state.attempt && (await openWorktree(main, state.tree));

  const sessionFor = (recorder: Recorder): WorkingSession => ({
    ...main,
    recorder,
    checkout: worktree ?? main.checkout,
  });

  const capabilityFor = (recorder: Recorder): Capabilities["attempts"] => ({
    async open(name, signal) {
      if (state.attempt) return stillOpen(state.attempt.name);

      const snapshot = await takeSnapshot(sessionFor(recorder));
      if (!snapshot.ok) return snapshot;

      worktree = await openWorktree({ ...main, signal }, snapshot.tree);
      recorder.stage({ type: "attempt_opened", name: main.redact(name), base: snapshot.tree });
      return { ok: true };
    },

    async finish(action, reason) {
      const { attempt } = state;
      if (!attempt) {
        return { ok: false, kind: "no_attempt", message: "No worktree branch is open." };
      }

      const adopted = action === "adopt";
      const last = adopted
        ? await takeSnapshot(sessionFor(recorder))
        : { ok: true as const, tree: state.tree };
      if (!last.ok) return last;

      const changes = await main.workspace.history.changes(attempt.base, last.tree);
      const paths = changes.map(({ path }) => path);
      const tree = adopted ? last.tree : attempt.base;

      // Also for a discard: a resume puts the attempt's files in the agent's own checkout too.
      await main.checkout.restore(tree);

      const decision = `${adopted ? "Adopted" : "Discarded"} "${attempt.name}" (${listSome(paths, 5) || "no changes"}).`;
      const summary = main.redact(`${decision} ${clip(reason, 500)}`.trim());
      recorder.stage({ type: "snapshot_taken", tree });
      recorder.stage({ type: "attempt_closed", adopted });
      recorder.stage({ type: "noted", kind: "decision", summary });

      const left = worktree;
      worktree = undefined;
      await left?.dispose();

      await updateDependencies(sessionFor(recorder), attempt.base, tree);
      return { ok: true, paths };
    },
  });

  return { sessionFor, capabilityFor };
}

/** A delivery could not be discarded with the attempt. */
export function permitInAttempt({ attempt }: RunState, tool: Tool): Refusal | undefined {
  return attempt && tool.effect === "deliver" ? stillOpen(attempt.name) : undefined;
}

/** The answer to a request to finish inside an attempt. */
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
