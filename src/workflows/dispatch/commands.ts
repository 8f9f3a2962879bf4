import { messageOf } from "../../core/errors.js";
import type { InboxMessage } from "../../core/events.js";
import { paragraphs } from "../../core/words.js";
import { react } from "../../github/comments.js";
import { getPull } from "../../github/pulls.js";
import type { CommandTrigger, FrozenIssue } from "../../intake/trigger.js";
import { helpText, unknownCommand } from "../../report/replies.js";
import { runSummary } from "../../report/run-summary.js";
import { latestPullRequestForIssue } from "../../store/pull-requests.js";
import { latestRunFor, type Run } from "../../store/runs.js";
import { askForFix } from "../ci/requests.js";
import { stateOf } from "../history.js";
import { onMemoryCommand } from "../memory/commands.js";
import { requestOf } from "../request.js";
import { answerWait } from "./answer.js";
import { type Dispatch, loadConfig, reply, senderMayAct } from "./context.js";
import { alreadyOpen, openPullFor, startIssueRun } from "./issue.js";
import { ADDRESS_FEEDBACK, revise } from "./revise.js";
import { liveRunFor, requeueRun, sendToRun } from "./runs.js";
import { stopRun } from "./stop.js";

type Commanded = Dispatch<CommandTrigger>;

export async function onCommand(dispatch: Commanded): Promise<void> {
  if (!(await senderMayAct(dispatch))) return;

  const { client, log, trigger } = dispatch;
  const reaction = trigger.command.name === "unknown" ? "confused" : "eyes";
  await react(client, trigger.comment, reaction).catch((error: unknown) =>
    log.warn(`The reaction could not be added. ${messageOf(error)}`),
  );

  await obey(dispatch);
}

async function obey(dispatch: Commanded): Promise<void> {
  const { command, issue, number } = dispatch.trigger;

  switch (command.name) {
    case "run":
    case "plan":
      return issue
        ? workOnIssue(dispatch, issue, command.name, command.text)
        : reply(dispatch, "That command is for issues. On a pull request, use `/forge revise`.");
    case "revise":
      return issue
        ? workOnIssue(dispatch, issue, command.name, command.text)
        : revise(dispatch, await getPull(dispatch.client, number), command.text);
    case "fix":
      return askForFix(dispatch, command.text);
    case "approve":
    case "reject":
    case "answer":
      return answerWait(dispatch, command.name, command.text);
    case "stop":
      return stop(dispatch);
    case "retry":
      return retry(dispatch);
    case "status":
      return status(dispatch);
    case "help":
      return reply(dispatch, helpText());
    case "unknown":
      return reply(dispatch, unknownCommand(command.typed, command.suggestion));
    case "remember":
    case "forget":
    case "memory":
      return onMemoryCommand(dispatch, command.name, command.text);
  }
}

async function workOnIssue(
  dispatch: Commanded,
  issue: FrozenIssue,
  name: "run" | "plan" | "revise",
  text: string,
): Promise<void> {
  const live = await liveRunFor(dispatch);
  if (live && !live.stopReason && (!text || name === "plan")) {
    return reply(
      dispatch,
      "Forge is already on this. Steer it with `/forge revise` and your text, or end it with `/forge stop`.",
    );
  }
  if (live && (await sendToRun(dispatch, live.id, { kind: "instruction", text }))) return;

  const pull = await openPullFor(dispatch);
  if (pull)
    return text && name !== "plan"
      ? revise(dispatch, pull, text)
      : reply(dispatch, alreadyOpen(pull));
  if (!issue.open) return reply(dispatch, "This issue is closed. Reopen it first.");

  const loaded = await loadConfig(dispatch.client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  await startIssueRun(dispatch, issue, loaded.config, text);
}

async function stop(dispatch: Commanded): Promise<void> {
  const run = await latestRunHere(dispatch);
  if (!run || run.state === "finished") return reply(dispatch, "No run is live here.");

  await stopRun(dispatch, run, `Stopped by ${dispatch.trigger.sender}.`);
}

export async function retry(dispatch: Commanded): Promise<void> {
  const { store, trigger } = dispatch;
  const run = await latestRunFor(store.db, trigger.repository.id, trigger.number);
  if (run && run.state !== "finished") {
    if (run.stopReason) throw new Error("The run is still stopping. The next try will retry it.");
    return reply(dispatch, "The last run has not ended. `/forge stop` ends it.");
  }

  // Finished work is not paid for twice.
  if (run?.result === "unpublished") {
    const loaded = await loadConfig(dispatch.client);
    return loaded.ok ? requeueRun(dispatch, run) : reply(dispatch, loaded.why);
  }
  if (run?.result === "published" && !trigger.issue) {
    return reply(dispatch, "The last run finished its work. To ask for more, use `/forge revise`.");
  }
  if (!run && !trigger.issue) return reply(dispatch, "Forge has not run here yet.");

  const command = await lastRequest(dispatch, run);
  await obey({ ...dispatch, trigger: { ...trigger, command } });
}

/** The command that began the run, with the steering that the run went on to read. */
async function lastRequest(
  { store, trigger }: Commanded,
  run: Run | undefined,
): Promise<CommandTrigger["command"]> {
  const asked = run && requestOf(run).trigger;
  const first = asked?.type === "command" ? asked.command : undefined;
  const read = (run && (await stateOf(store.db, run.id))?.messages) ?? [];
  const text = paragraphs(first && "text" in first && first.text, ...read.flatMap(steeringIn));

  if (run?.kind === "ci") return { name: "fix", text };
  if (first?.name === "plan") return { name: "plan", text };
  return { name: trigger.issue ? "run" : "revise", text };
}

/** Threads and reviews are left out, since a revise reads them afresh. */
function steeringIn({ kind, text, feedback = [] }: InboxMessage): string[] {
  if (kind !== "instruction") return [];
  if (text !== ADDRESS_FEEDBACK) return [text];

  return feedback.flatMap(({ source, words }) => (source === "command" && words) || []);
}

async function status(dispatch: Commanded): Promise<void> {
  const run = await latestRunHere(dispatch);
  if (!run) return reply(dispatch, "Forge has not run here yet.");

  await reply(dispatch, runSummary(run, await stateOf(dispatch.store.db, run.id)));
}

/** On an issue, a later run on its pull request counts too. */
async function latestRunHere({ store, trigger }: Commanded): Promise<Run | undefined> {
  const { repository, number } = trigger;
  const pull = await latestPullRequestForIssue(store.db, repository.id, number);
  const here = await latestRunFor(store.db, repository.id, number);
  const there = pull && (await latestRunFor(store.db, repository.id, pull.number));

  return there && (!here || there.ordinal > here.ordinal) ? there : here;
}
