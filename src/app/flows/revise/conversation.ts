// What maintainers ask outside threads: in the conversation, and in reviews that block nothing.
import type { Remark } from "../../../domain/review.js";
import { readCommand } from "../../intake/command.js";
import { wording } from "../../intake/remarks.js";
import { commandIn, isSmallTalk } from "../../intake/talk.js";

/** A command or a mention has a delivery of its own, and so is acted on by itself. */
export function isPlainRequest(remark: Remark, slug: string): boolean {
  return !commandIn(remark.body, slug) && saysSomething(remark);
}

/** More than thanks, agreement or a quote. */
export function saysSomething(remark: Pick<Remark, "body">): boolean {
  return !isSmallTalk(wording(remark).replace(/^ {0,3}>.*$/gm, ""));
}

/** It only says "go", so a round that has read it leaves nothing for its own delivery to do. */
export function addsNothing(remark: Remark & { state?: string }): boolean {
  const isGo = remark.state === "CHANGES_REQUESTED" || readCommand(remark.body)?.name === "revise";
  return isGo && !wording(remark);
}
