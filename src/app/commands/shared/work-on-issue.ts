import { loadConfig, reply } from "../../dispatch/context.js";
import { liveRunFor, sendToRun } from "../../dispatch/queue-run.js";
import { alreadyOpen, openPullFor, startIssueRun } from "../../flows/issue/trigger.js";
import { askForRevision } from "../../flows/revise/trigger.js";
import type { FrozenIssue } from "../../intake/trigger.js";
import type { Commanded } from "./slash-command.js";

/** Steers the live run, revises the open pull request, or else starts a run. */
export async function workOnIssue(
  dispatch: Commanded,
  issue: FrozenIssue,
  text: string,
  { planFirst = false } = {},
): Promise<void> {
  const live = await liveRunFor(dispatch);
  if (live && !live.stopReason && (!text || planFirst)) {
    return reply(
      dispatch,
      "Forge is already on this. Steer it with `/forge revise` and your text, or end it with `/forge stop`.",
    );
  }
  if (live && (await sendToRun(dispatch, live.id, { kind: "instruction", text }))) return;

  const pull = await openPullFor(dispatch);
  if (pull)
    return text && !planFirst
      ? askForRevision(dispatch, pull, text)
      : reply(dispatch, alreadyOpen(pull));
  if (!issue.open) return reply(dispatch, "This issue is closed. Reopen it first.");

  const loaded = await loadConfig(dispatch.client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  await startIssueRun(dispatch, issue, loaded.config, text);
}
