// Red checks that no change to the code can mend. GitHub's fields decide, and wording fills gaps.
import type { Check, Hold } from "../../../../domain/ci-check.js";
import type { FailedStep } from "./job-log.js";

/** What GitHub tells of a failed check beside its own result. */
export interface Circumstances {
  /** It is an Actions job, and has no steps. */
  stepless?: boolean;
  /** Another job of its workflow run did not pass. */
  besideOthers?: boolean;
}

const BILLING =
  /payments? (?:ha(?:s|ve) failed|is (?:required|overdue))|spending limit|billing (?:issue|problem)|actions budget|(?:out of|insufficient|not enough|no) (?:build |ci )?(?:credits|minutes)|(?:credits|minutes|build quota) (?:\w+ ){0,2}(?:exhausted|exceeded|used up)|upgrade your plan/i;
const PERMISSION =
  /not allowed to deploy|protection rules|deployment was rejected|(?:authori[sz]ation|approval|review) (?:is )?(?:required|needed)|(?:awaiting|waiting (?:for|on)|pending|needs|requires) (?:[\w']+ ){0,3}(?:approval|authori[sz]ation|review)|must (?:be (?:approved|authori[sz]ed|a member)|have access)|(?:needs to|must) (?:authori[sz]e|approve)|ok-to-test|\bCLA\b.{0,40}\bsign|\bsign.{0,40}\bCLA\b|contributor license agreement/i;
const NEVER_STARTED = /job was not started|awaiting a runner|no runner matching/i;

const SUMMARY_ACTION =
  /^Run [\w.-]+\/(?:alls-green|[\w.-]*(?:wait-for|workflow-conclusion)[\w.-]*)@/;
const SUMMARY_NAME =
  /^(?:all[ _-](?:\w+[ _-])?(?:green|good|checks|jobs|pass(?:ed)?)|(?:ci|checks?|tests?|build)[ _-](?:ok|success|passed|status|results?|gate|summary|complete)|required(?:[ _-]checks)?|summary|conclusion)$/i;
const JOB_RESULT = /\b(?:success|failure|cancelled|needs|jobs?)\b/i;
/** Shell commands that neither run nor read the repository's files. */
const INERT_COMMAND =
  /^(?:$|(?:echo|printf|exit|true|false|set|fi|done|esac|for|case)\b|(?:test|\[\[?) (?!.*-[defrsx] )|\w+=\S*$|jq .*<<<|(?:-\w+ )?["'$]\S* (?:[!=]=?|\]))/;

/** `said` is the check's output and annotations. Not for a check in which a test failed. */
export function holdOf(
  check: Check,
  step: FailedStep | undefined,
  said: string,
  { stepless, besideOthers }: Circumstances,
): Hold | undefined {
  if (onlyReports(check, step, besideOthers)) return "summary";

  // Where a step ran, the annotations are its own words.
  if (step?.script || step?.exitCode !== undefined || (step && !stepless && step.hasError)) {
    return undefined;
  }
  if (BILLING.test(said)) return "billing";
  if (PERMISSION.test(said)) return "permission";
  return stepless || NEVER_STARTED.test(said) ? "not_started" : undefined;
}

function onlyReports(check: Check, step: FailedStep | undefined, besideOthers = false): boolean {
  if (step?.script) {
    const { command } = step.script;
    return touchesNoCode(command) && (besideOthers || JOB_RESULT.test(command));
  }
  return SUMMARY_ACTION.test(step?.action ?? "") || (besideOthers && SUMMARY_NAME.test(check.name));
}

/** The log shows a script with its expressions filled in, such as `[ "failure" = success ]`. */
function touchesNoCode(script: string): boolean {
  const bare = script
    .replace(/'[^']*'|"(?:[^"\\$`]|\\.|\$(?!\())*"/g, '""')
    .replace(/^\s*#.*/gm, "");
  if (/\$\(|`/.test(bare)) return false;

  // After a pipe, these two read only what was echoed.
  return bare
    .replace(/(?<!\|)\| *(?:jq|grep)\b/g, "")
    .split(/\n|;|&&|\|\|?/)
    .map((command) => command.trim().replace(/^(?:(?:if|then|elif|else|do|[!{}])(?:\s+|$))+/, ""))
    .every((command) => INERT_COMMAND.test(command));
}
