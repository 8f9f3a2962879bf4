import type { InboxMessage } from "../../domain/events.js";
import { FLOWS, type RunKind } from "../../domain/flow.js";
import type { Run } from "../../store/queries/runs.js";
import { paragraphs } from "../../text/words.js";
import { wasCutShort } from "../attempt/reopen.js";
import { loadConfig, reply } from "../dispatch/context.js";
import { requeueRun } from "../dispatch/queue-run.js";
import { stateOf } from "../shared/history.js";
import { requestOf } from "../shared/request.js";
import { ask } from "./ask.js";
import { fix } from "./fix.js";
import { plan } from "./plan.js";
import { revise } from "./revise.js";
import { run as runCommand } from "./run.js";
import { runToRetry } from "./shared/latest-run.js";
import { type Commanded, obey, type SlashCommand } from "./shared/slash-command.js";
import { update } from "./update.js";
import { verify } from "./verify.js";

/** The command that asks for each kind of run afresh. */
const STARTED_BY: Record<RunKind, SlashCommand> = {
  issue: runCommand,
  revise,
  ci: fix,
  update,
  ask,
  verify,
};

export const retry: SlashCommand = {
  name: "retry",
  usage: "",
  help: "Try the last run again.",
  where: "anywhere",

  async act(dispatch) {
    const { trigger } = dispatch;
    const run = await runToRetry(dispatch);
    if (run && run.state !== "finished") {
      if (run.stopReason) throw new Error("The run is still stopping. The next try will retry it.");
      return reply(dispatch, "The last run has not ended. `/forge stop` ends it.");
    }

    if (run && (await canGoOn(dispatch, run))) {
      const loaded = await loadConfig(dispatch.client);
      if (!loaded.ok) return reply(dispatch, loaded.why);

      // How to push is the one setting that may have been mended for the retry.
      const { commits } = loaded.config;
      return requeueRun(dispatch, run, { ...requestOf(run).config, commits });
    }
    if (run?.result === "published" && !trigger.issue) {
      return reply(
        dispatch,
        "The last run finished its work. To ask for more, use `/forge revise`.",
      );
    }
    if (!run && !trigger.issue) return reply(dispatch, "Forge has not run here yet.");

    const { command, text } = await lastRequest(dispatch, run);
    const again = { ...trigger, command: { name: command.name, text } };
    await obey(command, { ...dispatch, trigger: again }, text);
  },
};

/** Work is not paid for twice. A draft that was opened goes on with `/forge revise` instead. */
async function canGoOn({ store }: Commanded, run: Run): Promise<boolean> {
  if (run.result === "unpublished") return true;
  if (run.result !== "failed" && (run.result !== "draft" || FLOWS[run.kind].opensPull))
    return false;

  const state = await stateOf(store.db, run.id);
  return !!state && wasCutShort(state);
}

/** The command that began the run, with the steering that the run went on to read. */
async function lastRequest(
  { store }: Commanded,
  run: Run | undefined,
): Promise<{ command: SlashCommand; text: string }> {
  const asked = run && requestOf(run).trigger;
  const first = asked?.type === "command" ? asked.command : undefined;
  const read = (run && (await stateOf(store.db, run.id))?.messages) ?? [];
  const text = paragraphs(first && "text" in first && first.text, ...read.flatMap(steeringIn));

  const command = first?.name === plan.name ? plan : STARTED_BY[run?.kind ?? "issue"];
  return { command, text };
}

/** Threads and reviews are left out, since a revise reads them afresh. */
function steeringIn({ kind, text, feedback = [] }: InboxMessage): string[] {
  if (kind !== "instruction") return [];
  if (feedback.length === 0) return [text];

  return feedback.flatMap(({ source, words }) => (source === "command" && words) || []);
}
