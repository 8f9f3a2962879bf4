import { exhausted } from "../agent/budget.js";
import { StopRequest } from "../core/errors.js";
import type { Start } from "../core/events.js";
import type { Recorder } from "../core/recorder.js";
import { quoteBlock } from "../core/task.js";
import { clip } from "../core/truncate.js";
import { lines, listSome, paragraphs } from "../core/words.js";
import { invokeSubagent } from "../tools/invoke-subagent.js";
import type { Answer, Capabilities, SubagentRole } from "../tools/runtime/capabilities.js";
import type { Checkout } from "../workspace/workspace.js";
import { permit } from "./approval.js";
import { type Child, runChild } from "./child.js";
import { updateDependencies } from "./dependencies.js";
import type { Extensions } from "./extensions.js";
import type { WorkingSession } from "./session.js";
import { takeSnapshot } from "./snapshots.js";
import { openWorktree } from "./worktree.js";

const NOTED_CHARACTERS = 400;

type Report = Answer<{ agent: string; report: string }>;

interface Assignment {
  /** With the call's recorder and signal. */
  parent: WorkingSession;
  extensions: Extensions;
  role: SubagentRole;
  goal: string;
}

/** `turn` resolves when the calls before this one are stored, so merges happen in call order. */
export function subagents(
  session: WorkingSession,
  extensions: Extensions,
  turn: Promise<void>,
): Capabilities["subagents"] {
  return {
    async invoke(role, task, signal) {
      const parent = { ...session, signal };
      const assignment = { parent, extensions, role, goal: session.redact(task) };

      try {
        return await (role === "implement" ? implement(assignment, turn) : read(assignment));
      } catch (error) {
        if (!signal.aborted) throw error;
        return {
          ok: false,
          kind: "interrupted",
          message: "The subagent was ended, and changed nothing.",
        };
      }
    },
  };
}

async function read(assignment: Assignment): Promise<Report> {
  const { parent, role } = assignment;
  const { start, tree, builtTree } = parent.recorder.state;

  const recorder = await begin(assignment, start);
  if (builtTree) recorder.stage({ type: "checkout_built", tree: builtTree });
  await recorder.record({ type: "snapshot_taken", tree });

  // A snapshot of the parent's checkout belongs in the parent's part of the log, so a child takes none.
  const checkout: Checkout = { ...parent.checkout, snapshot: async () => ({ ok: true, tree }) };
  return hear(assignment, { role, session: { ...parent, recorder, checkout } });
}

async function implement(assignment: Assignment, turn: Promise<void>): Promise<Report> {
  const { parent, role } = assignment;
  const { start, tree: base, unsaved } = parent.recorder.state;

  const refusal = permit(parent, { ...invokeSubagent, effect: "deliver" });
  if (refusal) return refusal;
  if (unsaved) return { ok: false, kind: "snapshot_refused", message: unsaved };

  const recorder = await begin(assignment, { ...start, tree: base, merge: undefined });
  const checkout = await openWorktree(parent, base);

  try {
    const child = { role, session: { ...parent, recorder, checkout } };
    const heard = await hear(assignment, child).catch((error: unknown) => {
      if (!isRunEnding(parent)) throw error;
      return unfinished(recorder.state.agent, "The run is ending.");
    });

    const { tree, unsaved: problem } = recorder.state;
    if (problem && heard.ok) {
      const message = paragraphs(
        `Its edits could not be saved, and none was merged. ${problem}`,
        heard.report,
      );
      return { ok: false, kind: "snapshot_refused", message };
    }

    await turn;
    if (!isRunEnding(parent)) parent.signal.throwIfAborted();

    const merged = await merge(parent, base, tree);
    if (!merged.ok) return merged;

    return heard.ok
      ? { ...heard, report: paragraphs(merged.text, heard.report) }
      : { ...heard, message: paragraphs(heard.message, `Its work is unfinished. ${merged.text}`) };
  } finally {
    await checkout.dispose();
  }
}

/** After any other abort, such as the call's own deadline, the parent has moved on without it. */
function isRunEnding({ signal, config, recorder }: WorkingSession): boolean {
  if (!signal.aborted) return false;
  return signal.reason instanceof StopRequest || !!exhausted(config.budget, recorder.state.spent);
}

function unfinished(agent: string, why: string): Report {
  return { ok: false, kind: "subagent_stopped", message: `${agent} did not finish. ${why}` };
}

function begin({ parent, role, goal }: Assignment, start: Start): Promise<Recorder> {
  const { kind } = parent.recorder.state.task;
  const task = { kind, goal, context: [], criteria: [], feedback: [] };
  return parent.recorder.forChild(role, task, start);
}

/** Runs the child. The gist of its report goes in the journal, to outlive the conversation. */
async function hear(assignment: Assignment, child: Child): Promise<Report> {
  const { parent, extensions } = assignment;
  const ending = await runChild(parent, child, extensions);
  const { agent, account } = child.session.recorder.state;

  if ("detail" in ending) return unfinished(agent, ending.detail);

  const [asked, said] = [assignment.goal, account].map((text) =>
    clip(text.replace(/\s+/g, " "), NOTED_CHARACTERS),
  );
  const summary = parent.redact(`${agent} was asked: ${asked} It reported: ${said}`);
  parent.recorder.stage({ type: "noted", kind: "subagent", summary });

  // A child has read untrusted text, and may repeat it.
  return { ok: true, agent, report: quoteBlock("data", `about="Report of ${agent}"`, account) };
}

/** Brings the change from `base` to `changed` into the parent's files, which may have moved on. */
async function merge(
  parent: WorkingSession,
  base: string,
  changed: string,
): Promise<Answer<{ text: string }>> {
  const { recorder, checkout } = parent;
  const { history } = parent.workspace;

  const own = await takeSnapshot(parent);
  if (!own.ok) return own;

  const { tree, conflicts } = await history.replay(base, changed, own.tree);
  const paths = (await history.changes(own.tree, tree)).map(({ path }) => path);

  if (paths.length > 0) {
    const pack = await history.exportPack(tree, [own.tree]);
    await checkout.restore(tree);
    recorder.stage({ type: "snapshot_taken", tree, pack: recorder.attach("pack", pack) });
  }

  const text = lines(
    paths.length > 0 ? `Merged its changes to ${listSome(paths)}.` : "No file was changed.",
    conflicts.length > 0 &&
      `These files conflicted, and may hold conflict markers. Resolve them: ${listSome(conflicts)}.`,
    !parent.signal.aborted && (await updateDependencies(parent, own.tree, tree)),
  );
  return { ok: true, text };
}
