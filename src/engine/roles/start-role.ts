import type { Origin, Role } from "../../agent/roles/role.js";
import { submissionOf } from "../../agent/submission.js";
import type { Start } from "../../domain/events.js";
import type { Ending } from "../../domain/outcome.js";
import type { Recorder } from "../../domain/recorder.js";
import type { RunState } from "../../domain/run-state.js";
import type { Task } from "../../domain/task.js";
import { shortSha } from "../../text/words.js";
import type { Checkout, History } from "../../workspace/workspace.js";
import { importSavedWork } from "../session/saved-work.js";
import type { WorkingSession } from "../session/session.js";
import { openWorktree } from "../session/worktree.js";
import { runRole } from "./run-role.js";
import type { Team } from "./team.js";

export interface Assignment {
  task: Task;
  /**
   * The role runs once for the run's start commit: a later call, as after a crash or a wait, takes
   * up its work where the log left it. Otherwise each call begins a new agent.
   */
  resumes: boolean;
}

export interface RoleResult {
  /** Its part of the log: its name, its last reply, and its files as `tree`. */
  state: RunState;
  /** Holds that tree. */
  history: History;
  /** Absent if the signal ended it. */
  ending?: Ending;
  /** The input of the tool that ended it, if its gate is a tool. */
  submitted?: unknown;
}

interface Workplace {
  /** What the role's changes are measured from. */
  start(run: RunState): Start;
  open(run: WorkingSession, own: Recorder): Promise<Checkout>;
}

const WORKPLACES: Record<Origin, Workplace> = {
  checkout: { start: ({ start }) => start, open: borrowCheckout },
  copy: {
    start: ({ start, tree }) => ({ ...start, tree, merge: undefined }),
    open: (run, own) => openWorktree(run, own.state.tree),
  },
  base: {
    start: ({ start }) => ({ ...start, merge: undefined }),
    // With the role's own state, so that the fixer's commits are not in its history.
    open: (run, recorder) => openWorktree({ ...run, recorder }, recorder.state.tree),
  },
};

/** Runs a role beside the fixer: under its own name in the run's log, and on the run's budget. */
export async function startRole(
  team: Team,
  role: Role,
  { task, resumes }: Assignment,
): Promise<RoleResult> {
  const run = role.startsFrom === "base" ? await setApart(team.run) : team.run;
  const { history } = run.workspace;
  const place = WORKPLACES[role.startsFrom];
  const start = place.start(run.recorder.state);

  const recorder = resumes
    ? await run.recorder.forAgent(`${role.name}-${shortSha(start.commit)}`, task, start)
    : await run.recorder.forChild(role.name, task, start);
  const { state } = recorder;
  await importSavedWork({ recorder, workspace: run.workspace });

  const checkout = await place.open(run, recorder);
  const own = { ...run, recorder, checkout, inbox: { read: async () => [] } };

  try {
    const ending = await runRole(team, role, { own });
    const submission = role.gate.kind === "tool" ? submissionOf(state, role.gate.tool) : undefined;
    return { state, history, ending, submitted: submission?.input };
  } catch (error) {
    if (!run.signal.aborted) throw error;
    return { state, history };
  } finally {
    await checkout.dispose();
  }
}

/** Commands can list every object of their checkout's history, so the two must not share one. */
async function setApart(run: WorkingSession): Promise<WorkingSession> {
  return {
    ...run,
    workspace: { ...run.workspace, ...(await run.workspace.apart()) },
    project: { ...run.project, supplies: new Map() },
  };
}

/** A snapshot of the fixer's checkout belongs in the fixer's part of the log, so this takes none. */
async function borrowCheckout(run: WorkingSession, own: Recorder): Promise<Checkout> {
  const { tree, builtTree } = run.recorder.state;

  if (builtTree) own.stage({ type: "checkout_built", tree: builtTree });
  await own.record({ type: "snapshot_taken", tree });

  return { ...run.checkout, snapshot: async () => ({ ok: true, tree }), dispose: async () => {} };
}
