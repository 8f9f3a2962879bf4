// What the verification's one comment says while there is no report.
import { shortSha } from "../../../text/words.js";
import { line } from "../../report/sections.js";

export function verifying(head: string): string {
  return `**Verifying** ${shortSha(head)}.`;
}

export function refused(head: string, why: string): string {
  return `**Not verified.** Forge did not run ${shortSha(head)}. ${why}`;
}

export function headMoved(head: string): string {
  return `Stopped, because the pull request has changed. Its head is ${shortSha(head)}.`;
}

export function stopped(why: string): string {
  return `**Not verified.** ${line(why)} \`/forge verify\` starts again.`;
}

export function noVerdict(head: string): string {
  return stopped(`The verification of ${shortSha(head)} ended with no verdict.`);
}

export function outOfDate(head: string): string {
  return (
    `**Out of date.** The pull request has changed. \`/forge verify\` verifies ${shortSha(head)}. ` +
    "The last report is in the check run of its commit."
  );
}
