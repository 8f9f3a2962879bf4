import { readInbox } from "../agent/loop.js";
import { StopRequest } from "../domain/errors.js";
import { asRefused, imageNotes } from "../domain/images.js";
import { mcpNotes } from "../domain/mcp.js";
import type { Ending, Outcome } from "../domain/outcome.js";
import { whileMapping } from "./capabilities/repo-map.js";
import { answer } from "./phases/answer.js";
import { withTeam } from "./phases/assemble.js";
import { finishCleanMerge, isCleanMerge } from "./phases/clean-merge.js";
import {
  type Closing,
  outcomeOf,
  release,
  saveUnfinishedWork,
  wasRejected,
} from "./phases/conclude.js";
import { fix } from "./phases/fix.js";
import { hasWork } from "./phases/gate.js";
import { hearTests, independentResult, withTester } from "./phases/independent.js";
import { prepare } from "./phases/prepare.js";
import { verifyHead, withBaseline } from "./phases/verify-head.js";
import { TASK_RULES } from "./policy/task-rules.js";
import { redactedInbox } from "./session/inbox.js";
import {
  openSession,
  type RunContext,
  type Session,
  type WorkingSession,
} from "./session/session.js";

/** Takes a started run to its outcome, from wherever its log has got to. */
export async function runTask(context: RunContext): Promise<Outcome> {
  const { recorder } = context;
  if (recorder.state.outcome) return recorder.state.outcome;

  const session = await openSession({ ...context, inbox: redactedInbox(context) });
  const ended = await outcomeOf(session, await workOrStop(session));

  // Reviewing unfinished work can stage a lesson that it broke.
  await recorder.record();
  const independent = ended.work && independentResult(session);
  const outcome = { ...ended, lessons: recorder.state.lessons, independent };
  const { mcp, images, withoutImages } = recorder.state;
  outcome.notes.push(...mcpNotes(mcp), ...imageNotes(withoutImages ? asRefused(images) : images));

  if (outcome.ending.kind !== "waiting") await recorder.record({ type: "work_finished", outcome });
  return outcome;
}

async function workOrStop(session: Session): Promise<Closing> {
  try {
    session.signal.throwIfAborted();
    const ending = await endingWithoutWork(session);
    return ending ? { ending } : await release(session, await work(session));
  } catch (error) {
    // Ctrl-C also reaches the git process of the moment, so a stop can surface as its failure.
    const stop = error instanceof StopRequest ? error : session.signal.reason;
    if (!(stop instanceof StopRequest)) throw error;

    await session.recorder.record();
    await saveUnfinishedWork(session);
    return {
      ending: { kind: "stopped", reason: "requested", detail: stop.message },
      withheld: await wasRejected(session),
    };
  }
}

/** A run that still waits, or whose final diff has been approved, needs no set-up. */
async function endingWithoutWork(session: Session): Promise<Ending | undefined> {
  const { state } = session.recorder;
  if (!state.conversation || state.conversation.open.size > 0) return undefined;

  await readInbox(session);
  return state.waiting ? { kind: "waiting", request: state.waiting } : state.approvedEnding;
}

/** The phases, in order. Each goes on from the log, so a resumed run passes through them all. */
async function work(session: Session): Promise<Ending> {
  const { state } = session.recorder;
  if (TASK_RULES[state.task.kind].onlyAnswers) return answer(session);

  const prepared = await whileMapping(session, () => prepare(session));
  if (!prepared.ok) {
    await saveUnfinishedWork(session);
    return prepared.ending;
  }

  const { working } = prepared;
  await session.beforeAgent?.(working);

  return withBaseline(working, async (run) => {
    if (isCleanMerge(state)) return finishCleanMerge(run);

    const ending = await withTeam(run, (team) => withTester(team, fix));
    if (ending.kind === "stopped" || ending.kind === "failed") await salvage(run);
    return ending;
  });
}

/** Work that ended early is committed and verified all the same. */
async function salvage(session: WorkingSession): Promise<void> {
  await saveUnfinishedWork(session);
  if (!hasWork(session.recorder.state)) return;

  await verifyHead(session);
  await hearTests(session);
}
