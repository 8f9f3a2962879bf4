import { messageOf } from "../../domain/errors.js";
import { react } from "../../github/comments.js";
import { commandNamed } from "../commands/index.js";
import { waitHere, wasShownFirst } from "../commands/shared/answer-wait.js";
import { type Commanded, obey } from "../commands/shared/slash-command.js";
import { senderMayAct } from "../dispatch/access.js";
import { reply } from "../dispatch/context.js";
import { asksChangesOfForge, reviseUnasked } from "../flows/revise/unasked.js";
import { type Command, sentence } from "../intake/command.js";
import { isAssent, isSmallTalk } from "../intake/talk.js";
import { unknownCommand } from "../report/replies.js";
import { hintApproval } from "./hints.js";

/** Commands that do not say what is to become of the review that they stand in. */
const BESIDE_A_REVISE = ["remember", "forget", "memory", "status", "help", "fix"];

export async function onCommand(dispatch: Commanded): Promise<void> {
  const command = asMeant(dispatch);
  const words = "text" in command && command.impliedBy === "sentence" ? command.text : undefined;

  // An outsider's thanks is no order, so there is nothing to refuse.
  if (!(await senderMayAct(dispatch, { silent: !!words && isSmallTalk(words) }))) return;

  if (await asksChangesOfForge(dispatch)) return hearInReview(dispatch, command);
  await (words === undefined ? carryOut(dispatch, command) : hearSentence(dispatch, words));
}

/** A request for changes is one revise, whatever command stands in it. */
async function hearInReview(dispatch: Commanded, command: Command): Promise<void> {
  if ("typed" in command) return carryOut(dispatch, command);

  const { name, text, impliedBy } = command;
  if (impliedBy) return reviseUnasked(dispatch);
  if (name === "run" || (name === "fix" && text))
    return carryOut(dispatch, { name: "revise", text });

  await carryOut(dispatch, command);
  if (BESIDE_A_REVISE.includes(name)) await reviseUnasked(dispatch);
}

function asMeant({ trigger: { command, issue } }: Commanded): Command {
  if ("typed" in command) return command;

  const { name, text } = command;
  const isVerb = commandNamed(name)?.beginsSentence?.(text, issue ? "issue" : "pull");
  return isVerb ? sentence(`${name} ${text}`) : command;
}

/** A sentence answers a question that is open, but it never approves. */
async function hearSentence(dispatch: Commanded, text: string): Promise<void> {
  const wait = await waitHere(dispatch);

  if (wait?.waiting.stage === "question" && (await wasShownFirst(dispatch, wait))) {
    return carryOut(dispatch, { name: "answer", text });
  }
  if (wait && wait.waiting.stage !== "question" && isAssent(text)) {
    return hintApproval(dispatch, wait);
  }

  // "Go ahead" asks for work, and "thanks" does not.
  if (isSmallTalk(text) && !/\b(?:go|do|proceed|continue|please)\b/i.test(text)) return;
  await carryOut(dispatch, sentence(text));
}

/** For a sender whose access has been checked. */
export async function carryOut(given: Commanded, command: Command): Promise<void> {
  const dispatch = { ...given, trigger: { ...given.trigger, command } };
  const { client, log, trigger } = dispatch;

  const known = commandNamed(command.name);
  await react(client, trigger.comment, known ? "eyes" : "confused").catch((error: unknown) =>
    log.warn(`The reaction could not be added. ${messageOf(error)}`),
  );

  if ("typed" in command) return reply(dispatch, unknownCommand(command.typed, command.suggestion));
  await (known
    ? obey(known, dispatch, command.text)
    : reply(dispatch, unknownCommand(command.name)));
}
