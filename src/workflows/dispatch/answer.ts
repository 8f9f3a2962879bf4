import { hasMarker } from "../../core/review.js";
import { lastMessageId } from "../../core/run-state.js";
import { listComments } from "../../github/comments.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { readMessages } from "../../store/inbox.js";
import type { Run } from "../../store/runs.js";
import { stateOf } from "../history.js";
import { commentKey, waitPurpose } from "../jobs.js";
import { requestOf } from "../request.js";
import { type Dispatch, reply } from "./context.js";
import { liveRunFor, sendToRun } from "./runs.js";

/** Hands a person's reply to the run that waits for one. */
export async function answerWait(
  dispatch: Dispatch<CommandTrigger>,
  kind: "approve" | "reject" | "answer",
  text: string,
): Promise<void> {
  const { db } = dispatch.store;
  if (kind === "answer" && !text)
    return reply(dispatch, "Write your answer after `/forge answer`.");

  // The log says whether it waits: the request is posted before the run's row changes.
  const run = await liveRunFor(dispatch);
  const state = run && (await stateOf(db, run.id));
  if (!run || run.stopReason || !state?.waiting)
    return reply(dispatch, "No run here is waiting for a reply.");

  if (kind === "approve") {
    // Behind another message, an approval could be read against whatever the run shows next.
    const unread = await readMessages(db, run.id, lastMessageId(state));
    if (unread.length > 0) {
      return reply(
        dispatch,
        "Forge is acting on an earlier reply, so this approval does not count.",
      );
    }
    if (!(await wasShownFirst(dispatch, run, state.waiting))) {
      return reply(
        dispatch,
        "That approval is older than Forge's latest request. Read that, then approve again.",
      );
    }
  }
  await sendToRun(dispatch, run.id, { kind, text });
}

/** A delivery can be minutes late, so GitHub's order of comments decides wherever it can. */
async function wasShownFirst(
  { client, trigger: { comment }, receivedAt }: Dispatch<CommandTrigger>,
  run: Run,
  waiting: { seq: number; at: string },
): Promise<boolean> {
  const key = commentKey(waitPurpose(waiting.seq), requestOf(run).deliveryId);
  const shown = (await listComments(client, run.subject)).find((it) => hasMarker(it, key));
  if (shown && comment.kind === "issue_comment") return BigInt(shown.id) < BigInt(comment.id);

  // A run that has come to rest has posted its request, even if someone has deleted it since.
  return (!!shown || run.state === "waiting") && receivedAt.getTime() >= Date.parse(waiting.at);
}
