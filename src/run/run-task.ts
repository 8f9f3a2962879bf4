import { briefing } from "../agent/briefing.js";
import { readInbox, runAgent } from "../agent/loop.js";
import { systemPrompt } from "../agent/system-prompt.js";
import { StopRequest } from "../core/errors.js";
import { mcpNotes } from "../core/mcp.js";
import type { Ending, Outcome } from "../core/outcome.js";
import { paragraphs } from "../core/words.js";
import { outline } from "../tools/list-files.js";
import { verifyHead } from "../verify/verify.js";
import { refuseToFinish } from "./attempts.js";
import { openingLessons } from "./capabilities/memory.js";
import { openingMap, whileMapping } from "./capabilities/repo-map.js";
import {
  type Closing,
  outcomeOf,
  release,
  saveUnfinishedWork,
  standingNotes,
  wasRejected,
} from "./conclude.js";
import { type Extensions, openExtensions } from "./extensions.js";
import { completionGate, hasWork } from "./gate.js";
import { redactedInbox } from "./inbox.js";
import { prepare } from "./prepare.js";
import { openSession, type RunContext, type Session, type WorkingSession } from "./session.js";
import { workTree } from "./snapshots.js";
import { openToolbox } from "./toolbox.js";

const LAYOUT_ENTRIES = 40;

/** Takes a started run to its outcome, from wherever its log has got to. */
export async function runTask(context: RunContext): Promise<Outcome> {
  const { recorder } = context;
  if (recorder.state.outcome) return recorder.state.outcome;

  const session = await openSession({ ...context, inbox: redactedInbox(context) });
  const ended = await outcomeOf(session, await workOrStop(session));

  // Reviewing unfinished work can stage a lesson that it broke.
  await recorder.record();
  const outcome = { ...ended, lessons: recorder.state.lessons };
  outcome.notes.push(...mcpNotes(recorder.state.mcp));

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

async function work(session: Session): Promise<Ending> {
  const prepared = await whileMapping(session, () => prepare(session));
  if (prepared.ok) await session.beforeAgent?.(prepared.working);

  const ending = prepared.ok ? await driveAgent(prepared.working) : prepared.ending;

  if (ending.kind === "stopped" || ending.kind === "failed") {
    await saveUnfinishedWork(session);
    if (prepared.ok && hasWork(session.recorder.state)) await verifyHead(prepared.working);
  }
  return ending;
}

async function driveAgent(session: WorkingSession): Promise<Ending> {
  const { runId, model, recorder, inbox, signal } = session;
  const { state } = recorder;
  const extensions = await openExtensions(session);

  try {
    return await runAgent({
      runId,
      model,
      tools: await openToolbox(session, extensions),
      recorder,
      inbox,
      signal,
      budget: session.config.budget,
      brief: () => brief(session, extensions),
      instructions: extensions.instructions,
      gate: () =>
        state.attempt ? refuseToFinish(recorder, state.attempt.name) : completionGate(session),
    });
  } finally {
    await extensions.close();
  }
}

async function brief(
  session: Session,
  extensions: Extensions,
): Promise<{ system: string; text: string }> {
  const { recorder, project, startFiles, workspace, redact } = session;
  const { state } = recorder;
  const paths = startFiles.map(({ path }) => path);

  const text = briefing(state, {
    checks: [...project.build, ...project.checks],
    layout: paragraphs(outline(paths, "", LAYOUT_ENTRIES), await openingMap(session)),
    remarks: [...standingNotes(session), ...mcpNotes(state.mcp), await openingLessons(session)],
    diff: await workspace.history.diff(state.start.tree, await workTree(session, state.tree)),
    contextTokens: session.model.contextTokens,
  });

  const system = paragraphs(redact(systemPrompt(session.rules)), extensions.prompt);
  return { system, text: redact(text) };
}
