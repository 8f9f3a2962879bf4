import { marker } from "../../domain/review.js";
import { shortSha } from "../../text/words.js";

const NOTICE = /(?:\r?\n){2}> \*\*This report is out of date\.\*\* [^\r\n]*/;

/** Puts the notice at the head of Forge's report, in place of an earlier one. */
export function markedOutOfDate(body: string, measured: string, head: string): string {
  const notice =
    `> **This report is out of date.** It describes ${shortSha(measured)}, ` +
    `and the branch is now at ${shortSha(head)}, which Forge has not checked.`;

  return withoutOutOfDate(body).replace(marker("summary"), (opening) => `${opening}\n\n${notice}`);
}

export function withoutOutOfDate(body: string): string {
  return body.replace(NOTICE, "");
}
