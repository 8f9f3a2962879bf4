import { hasMarker } from "../../../domain/review.js";
import { lastMessageId, type RunState } from "../../../domain/run-state.js";
import { listComments } from "../../../github/comments.js";
import { readMessages } from "../../../store/queries/inbox.js";
import type { Run } from "../../../store/queries/runs.js";
import { type Dispatch, reply } from "../../dispatch/context.js";
import { liveRunFor, sendToRun } from "../../dispatch/queue-run.js";
import type { CommandTrigger, RemarkTrigger } from "../../intake/trigger.js";
import { commentKey, waitPurpose } from "../../shared/enqueue.js";
import { stateOf } from "../../shared/history.js";
import { requestOf } from "../../shared/request.js";

export interface Wait {
  run: Run;
  state: RunState;
  waiting: NonNullable<RunState["waiting"]>;
}

/** The log says whether a run waits: its request is posted before its row changes. */
export async function waitHere(dispatch: Dispatch): Promise<Wait | undefined> {
  const run = await liveRunFor(dispatch);
  const state = run && !run.stopReason ? await stateOf(dispatch.store.db, run.id) : undefined;

  return run && state?.waiting && { run, state, waiting: state.waiting };
}

/** Hands a person's reply to the run that waits for one. */
export async function answerWait(
  dispatch: Dispatch<CommandTrigger>,
  kind: "approve" | "reject" | "answer",
  text: string,
): Promise<void> {
  const { db } = dispatch.store;
  const wait = await waitHere(dispatch);
  if (!wait) return reply(dispatch, "No run here is waiting for a reply.");

  const { run, state } = wait;
  if (kind === "approve") {
    // Behind another message, an approval could be read against whatever the run shows next.
    const unread = await readMessages(db, run.id, lastMessageId(state));
    if (unread.length > 0) {
      return reply(
        dispatch,
        "Forge is acting on an earlier reply, so this approval does not count.",
      );
    }
    if (!(await wasShownFirst(dispatch, wait))) {
      return reply(
        dispatch,
        "That approval is older than Forge's latest request. Read that, then approve again.",
      );
    }
  }
  await sendToRun(dispatch, run.id, { kind, text, covered: [dispatch.trigger.comment.id] });
}

/** A delivery can be minutes late, so GitHub's order of comments decides wherever it can. */
export async function wasShownFirst(
  { client, trigger: { comment }, receivedAt }: Dispatch<CommandTrigger | RemarkTrigger>,
  { run, waiting }: Wait,
): Promise<boolean> {
  const key = commentKey(waitPurpose(waiting.seq), requestOf(run).deliveryId);
  const shown = (await listComments(client, run.subject)).find((it) => hasMarker(it, key));
  if (shown && comment.kind === "issue_comment") return BigInt(shown.id) < BigInt(comment.id);

  // A run that has come to rest has posted its request, even if someone has deleted it since.
  return (!!shown || run.state === "waiting") && receivedAt.getTime() >= Date.parse(waiting.at);
}
