import { exhausted } from "../../agent/budget.js";
import { ROLES } from "../../agent/roles/index.js";
import type { Role } from "../../agent/roles/role.js";
import { invokeSubagent } from "../../agent/tools/invoke-subagent.js";
import {
  type Answer,
  type Capabilities,
  SUBAGENT_ROLES,
} from "../../agent/tools/runtime/capabilities.js";
import { StopRequest } from "../../domain/errors.js";
import type { RunState } from "../../domain/run-state.js";
import { quoteBlock } from "../../domain/task.js";
import { clip } from "../../text/truncate.js";
import { lines, listSome, paragraphs } from "../../text/words.js";
import { permit } from "../session/approval.js";
import { updateDependencies } from "../session/dependencies.js";
import { importSavedWork } from "../session/saved-work.js";
import type { WorkingSession } from "../session/session.js";
import { takeSnapshot } from "../session/snapshots.js";
import { startRole } from "./start-role.js";
import type { Team } from "./team.js";

const NOTED_CHARACTERS = 400;
/** Less than the call's deadline, so that there is time to merge what the child has done. */
const CHILD_MINUTES = 27;

type Report = Answer<{ agent: string; report: string }>;

/**
 * `team.run` has the call's recorder and checkout. `turn` resolves when the calls before this one
 * are stored, so merges happen in call order.
 */
export function subagents(team: Team, turn: Promise<void>): Capabilities["subagents"] {
  return {
    async invoke(name, task, signal) {
      const role = ROLES[name];
      const caller = { ...team, run: { ...team.run, signal } };
      const goal = team.run.redact(task);

      try {
        if (role.startsFrom === "copy") return await hearAndMerge(caller, role, goal, turn);
        return (await hear(caller, role, goal)).heard;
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

async function hearAndMerge(
  team: Team,
  role: Role,
  goal: string,
  turn: Promise<void>,
): Promise<Report> {
  const parent = team.run;
  const { unsaved } = parent.recorder.state;

  const refusal = permit(parent, { ...invokeSubagent, effect: "deliver" });
  if (refusal) return refusal;
  if (unsaved) return { ok: false, kind: "snapshot_refused", message: unsaved };

  const { heard, child } = await hear(team, role, goal);
  if (child.unsaved && heard.ok) {
    const message = paragraphs(
      `Its edits could not be saved, and none was merged. ${child.unsaved}`,
      heard.report,
    );
    return { ok: false, kind: "snapshot_refused", message };
  }

  await turn;
  if (!isRunEnding(parent)) parent.signal.throwIfAborted();

  const merged = await merge(parent, child);
  if (!merged.ok) return merged;

  return heard.ok
    ? { ...heard, report: paragraphs(merged.text, heard.report) }
    : { ...heard, message: paragraphs(heard.message, `Its work is unfinished. ${merged.text}`) };
}

/** Merges what the log holds of the subagents that a crash ended, and says so for the model. */
export async function recoverSubagents(parent: WorkingSession): Promise<string | undefined> {
  const { recorder, workspace } = parent;
  const { task, start, unmerged } = recorder.state;
  const editors = SUBAGENT_ROLES.filter((name) => ROLES[name].startsFrom === "copy");
  const news: string[] = [];

  for (const agent of [...unmerged]) {
    if (!editors.some((name) => agent.startsWith(`${name}-`))) continue;

    const child = await recorder.forAgent(agent, task, start);
    if (child.state.tree === child.state.start.tree) continue;

    await importSavedWork({ recorder: child, workspace });
    const merged = await merge(parent, child.state);
    if (merged.ok) news.push(`${agent} may not have finished. ${merged.text}`);

    // The next merge builds on this one's tree.
    await recorder.record();
  }
  return lines(...news) || undefined;
}

/** After any other abort, such as the call's own deadline, the parent has moved on without it. */
function isRunEnding({ signal, config, recorder }: WorkingSession): boolean {
  if (!signal.aborted) return false;
  return signal.reason instanceof StopRequest || !!exhausted(config.budget, recorder.state.spent);
}

function unfinished(agent: string, why: string): Report {
  return { ok: false, kind: "subagent_stopped", message: `${agent} did not finish. ${why}` };
}

/** Runs the child. The gist of its report goes in the journal, to outlive the conversation. */
async function hear(
  team: Team,
  role: Role,
  goal: string,
): Promise<{ heard: Report; child: RunState }> {
  const parent = team.run;
  const { kind } = parent.recorder.state.task;
  const task = { kind, goal, context: [], criteria: [], feedback: [] };

  const deadline = AbortSignal.timeout(CHILD_MINUTES * 60_000);
  const run = { ...parent, signal: AbortSignal.any([parent.signal, deadline]) };

  const { state: child, ending } = await startRole({ ...team, run }, role, {
    task,
    resumes: false,
  });
  const { agent, account } = child;

  if (!ending) {
    // Only edits are worth keeping of a child that was ended.
    if (role.startsFrom !== "copy" || !isRunEnding(parent)) parent.signal.throwIfAborted();
    return {
      child,
      heard: unfinished(agent, deadline.aborted ? "Its time is up." : "The run is ending."),
    };
  }
  if ("detail" in ending) return { child, heard: unfinished(agent, ending.detail) };

  const [asked, said] = [goal, account].map((text) =>
    clip(text.replace(/\s+/g, " "), NOTED_CHARACTERS),
  );
  const summary = parent.redact(`${agent} was asked: ${asked} It reported: ${said}`);
  parent.recorder.stage({ type: "noted", kind: "subagent", summary });

  // A child has read untrusted text, and may repeat it.
  const report = quoteBlock("data", `about="Report of ${agent}"`, account);
  return { child, heard: { ok: true, agent, report } };
}

/** Brings a child's change into the parent's files, which may have moved on. */
async function merge(parent: WorkingSession, child: RunState): Promise<Answer<{ text: string }>> {
  const { recorder, checkout } = parent;
  const { history } = parent.workspace;

  const own = await takeSnapshot(parent);
  if (!own.ok) return own;

  const { tree, conflicts } = await history.replay(child.start.tree, child.tree, own.tree);
  const paths = (await history.changes(own.tree, tree)).map(({ path }) => path);

  if (paths.length > 0) {
    const pack = await history.exportPack(tree, [own.tree]);
    await checkout.restore(tree);
    recorder.stage({ type: "snapshot_taken", tree, pack: recorder.attach("pack", pack) });
  }

  recorder.stage({ type: "child_merged", child: child.agent });
  if (child.leftOut.size > 0) recorder.stage({ type: "files_left_out", paths: [...child.leftOut] });

  const text = lines(
    paths.length > 0 ? `Merged its changes to ${listSome(paths)}.` : "No file was changed.",
    conflicts.length > 0 &&
      `These files conflicted, and may hold conflict markers. Resolve them: ${listSome(conflicts)}.`,
    !parent.signal.aborted && (await updateDependencies(parent, own.tree, tree)),
  );
  return { ok: true, text };
}
