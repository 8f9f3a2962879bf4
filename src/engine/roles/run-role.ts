import { runAgent } from "../../agent/loop.js";
import type { Gate, Role } from "../../agent/roles/role.js";
import { submissionGate, submissionOf } from "../../agent/submission.js";
import type { Capabilities } from "../../agent/tools/runtime/capabilities.js";
import { type CallContext, createToolRuntime } from "../../agent/tools/runtime/runtime.js";
import type { Ending } from "../../domain/outcome.js";
import type { Recorder } from "../../domain/recorder.js";
import { capabilitiesFor } from "../capabilities/scope.js";
import { permit } from "../session/approval.js";
import type { WorkingSession } from "../session/session.js";
import { permitInBranch } from "./branches.js";
import { brief } from "./brief.js";
import type { Team } from "./team.js";

/** Where a role works. */
export interface Seat {
  /** With the role's own recorder, checkout and inbox. */
  own: WorkingSession;
  /** Saves what it can of the calls that a crash ended, and says what. */
  recover?(): Promise<string | undefined>;
  /** Takes the place of the usual capabilities of `own`. */
  capabilities?(call: CallContext): Partial<Capabilities>;
}

/** Runs the loop as the role describes it, from wherever its part of the log has got to. */
export function runRole(team: Team, role: Role, seat: Seat): Promise<Ending> {
  const { run, extensions } = team;
  const { own } = seat;
  const { recorder, model, inbox, signal, redact } = own;
  const { state } = recorder;
  const { gate } = role;

  const tools = createToolRuntime({
    registry: [...role.tools(extensions.registry), ...(gate.kind === "tool" ? [gate.tool] : [])],
    capabilities: (call) => ({
      ...(seat.capabilities?.(call) ?? capabilitiesFor({ ...own, recorder: call.recorder })),
      outputs: outputsOf(role.sees.includes("plan") ? [recorder, run.recorder] : [recorder]),
      skills: extensions.skills,
    }),
    permit: (tool) =>
      permitInBranch(state, tool) ?? (role.needsPlan ? permit(run, tool) : undefined),
    redact,
    recorder,
  });

  return runAgent({
    cacheKey: own === run ? run.runId : `${state.agent}:${run.runId}`,
    model,
    tools,
    recorder,
    inbox,
    signal,
    budget: run.config.budget,
    spent: run.recorder.state.spent,
    recover: seat.recover,
    brief: () => brief(team, role, own),
    instructions: extensions.instructions,
    hasSubmitted: () => gate.kind === "tool" && !!submissionOf(state, gate.tool),
    gate: () => askGate(team, gate, own),
  });
}

async function askGate(team: Team, gate: Gate, own: WorkingSession): Promise<Ending | undefined> {
  switch (gate.kind) {
    case "evidence":
      return team.judge(own);
    case "reply":
      return { kind: "unchanged" };
    case "tool":
      return submissionGate(own.recorder, gate.tool);
  }
}

/** The run's outputs are numbered in one row, so a role could guess the name of another's. */
function outputsOf(authors: readonly Recorder[]): Capabilities["outputs"] {
  return {
    read: async (name) =>
      authors.find(({ state }) => state.outputs.has(name))?.readAttachment(name),
  };
}
