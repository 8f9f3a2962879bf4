// For words that were meant for Forge, and that it does not act on. Each is given once.
import type { Wait } from "../commands/shared/answer-wait.js";
import { type Dispatch, reply } from "../dispatch/context.js";

export function hintApproval(dispatch: Dispatch, { run, waiting }: Wait): Promise<void> {
  const text =
    "Forge is still waiting. Start a line with `/forge approve`, or with `/forge reject` and your reason.";
  return reply(dispatch, text, `hint/${run.id}/${waiting.seq}`);
}

/** `name` is that of a command, and so no one's own text. */
export function hintLineStart(dispatch: Dispatch, name: string): Promise<void> {
  const text = `Forge did nothing: a command must start a line. Comment \`/forge ${name}\` on its own line.`;
  return reply(dispatch, text, `hint/line/${dispatch.trigger.sender}/${name}`);
}

export function hintMention(dispatch: Dispatch): Promise<void> {
  const text = "To ask Forge for something, start a line with `/forge` and say what you want.";
  return reply(dispatch, text, "hint/mention");
}
