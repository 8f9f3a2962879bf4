// Comments and reviews with no command. GitHub is asked nothing until one is known to concern Forge.
import type { Db } from "../../store/database/db.js";
import { latestRunFor } from "../../store/queries/runs.js";
import { type Wait, waitHere, wasShownFirst } from "../commands/shared/answer-wait.js";
import type { Commanded } from "../commands/shared/slash-command.js";
import { senderMayAct } from "../dispatch/access.js";
import type { Dispatch } from "../dispatch/context.js";
import { asksChangesOfForge, reviseUnasked } from "../flows/revise/unasked.js";
import type { Command } from "../intake/command.js";
import {
  isToSomeoneElse,
  readTalk,
  soundsLikeApproval,
  soundsLikeRefusal,
  type Talk,
} from "../intake/talk.js";
import type { RemarkTrigger } from "../intake/trigger.js";
import { hintApproval, hintLineStart, hintMention } from "./hints.js";
import { carryOut, onCommand } from "./on-command.js";

type Remarked = Dispatch<RemarkTrigger>;

/** A first sieve, so that most talk between people is not even stored. */
export async function mayConcernForge(db: Db, trigger: RemarkTrigger): Promise<boolean> {
  const { repository, number, comment, verdict } = trigger;
  if (verdict === "changes_requested" || /@\w|\/forge/i.test(comment.body)) return true;

  const run = await latestRunFor(db, repository.id, number);
  return !!run && run.state !== "finished";
}

export async function onRemark(dispatch: Remarked): Promise<void> {
  const { client, trigger } = dispatch;
  const talk = readTalk(trigger.comment.body, client.app.slug);

  if (talk.kind === "request") return onCommand(commanded(dispatch, talk.command));
  if (await asksChangesOfForge(dispatch)) return ifWriter(dispatch, () => reviseUnasked(dispatch));

  const wait = await waitHere(dispatch);
  const response = (wait && responseInWait(dispatch, talk, wait)) ?? hintFor(dispatch, talk);
  if (response) await ifWriter(dispatch, response);
}

type Response = () => Promise<void>;

function responseInWait(dispatch: Remarked, talk: Talk, wait: Wait): Response | undefined {
  const { comment, verdict } = dispatch.trigger;
  const ifAfterRequest = (respond: Response) => async (): Promise<void> => {
    if (await wasShownFirst(dispatch, wait)) await respond();
  };

  // Forge asks in the conversation, so a review thread is about something else.
  if (comment.kind === "review_comment") return undefined;
  const text = "text" in talk && !isToSomeoneElse(talk.text) ? talk.text : "";

  if (wait.waiting.stage === "question") {
    if (!text || verdict === "approved") return undefined;

    const answer = { name: "answer", text };
    return ifAfterRequest(() => carryOut(commanded(dispatch, answer), answer));
  }

  const isVerdict =
    verdict === "approved" ||
    soundsLikeApproval(text) ||
    soundsLikeRefusal(text) ||
    (talk.kind === "misplaced" && ["approve", "run"].includes(talk.name));
  return isVerdict ? ifAfterRequest(() => hintApproval(dispatch, wait)) : undefined;
}

function hintFor(dispatch: Remarked, talk: Talk): Response | undefined {
  if (talk.kind === "misplaced") return () => hintLineStart(dispatch, talk.name);
  return talk.kind === "named" ? () => hintMention(dispatch) : undefined;
}

/** An outsider gave Forge no order here, so there is nothing to refuse. */
async function ifWriter(dispatch: Remarked, respond: Response): Promise<void> {
  if (await senderMayAct(dispatch, { silent: true })) await respond();
}

function commanded(dispatch: Remarked, command: Command): Commanded {
  return { ...dispatch, trigger: { ...dispatch.trigger, type: "command", command } };
}
