// What a person must hear of a run. Each mentions the requester, so that GitHub notifies them.
import type { Outcome, ReviewRequest } from "../../domain/outcome.js";
import { keepEnds } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { description, planText } from "./account.js";
import { assessOutcome } from "./assessment.js";
import { alarmWarning, checksTable, commandLog, concernsSection, headline } from "./evidence.js";
import { fenced } from "./inert.js";
import { block, fitted, line, quote } from "./sections.js";
import { criteriaSection } from "./status.js";
import { shortfall } from "./wording.js";

const ANSWER_ROOM = 40_000;
/** Of a whole comment. GitHub allows 65,536 characters. */
export const COMMENT_ROOM = 60_000;

export const RETRY_HINT = "Comment `/forge retry` to try again.";

export function shortfallLine(outcome: Outcome): string {
  return line(shortfall(outcome) ?? "A criterion's check still fails.", 600);
}

/** The model's words are the whole point here, so they stand open and unquoted. */
export function answerNotice(requester: string, outcome: Outcome): string {
  return paragraphs(
    `@${requester} The model answers:`,
    block(outcome.account, ANSWER_ROOM),
    concernsSection(assessOutcome(outcome)),
    "<sub>Forge has not checked this answer, and changed nothing.</sub>",
  );
}

/** For a run that ended with nothing to publish. */
export function noChangeNotice(requester: string, outcome: Outcome): string {
  const { ending, account } = outcome;
  if (ending.kind !== "unchanged")
    return `@${requester} Forge made no change. ${heldBackReason(outcome)}`;

  return paragraphs(
    `@${requester} Forge made no change.${account && " The model says, unchecked:"}`,
    block(account, ANSWER_ROOM),
    concernsSection(assessOutcome(outcome)),
  );
}

/** Why a run that made changes has none to publish, as Markdown. */
export function heldBackReason(outcome: Outcome): string {
  const { ending, account } = outcome;

  return paragraphs(
    shortfallLine(outcome),
    ending.kind === "failed" && ending.log && commandLog(ending.log),
    concernsSection(assessOutcome(outcome)),
    description(account),
    RETRY_HINT,
  );
}

/** For work that stays in Forge's database. `reason` is Markdown. The patch goes below it. */
export function heldBackNotice(requester: string, reason: string): string {
  return paragraphs(`@${requester} ${reason}`, "Nothing was pushed. The work is saved as a patch.");
}

/** For changes that the run's commits lack. */
export function leftoverNotice(requester: string): string {
  return (
    `@${requester} Forge could not commit some of its changes. ` +
    "They are saved as a patch, which applies on top of its commits."
  );
}

export function waitingNotice(requester: string, request: ReviewRequest, outcome: Outcome): string {
  const { stage, summary, diff, final, redefinitions = [], weakenings = [] } = request;
  const { plan, criteria, work } = outcome;

  if (stage === "question") {
    return paragraphs(
      `@${requester} Forge has a question:`,
      quote(summary),
      "Reply here, in plain words or with `/forge answer`.",
    );
  }

  const lead = paragraphs(
    `@${requester} Forge waits for approval of this ${stage === "plan" ? "plan" : "diff"}.`,
    summary && quote(summary, 2000),
    stage === "plan" && plan && paragraphs(planText(plan), criteriaSection(criteria)),
    alarmWarning({ redefinitions, findings: weakenings }),
    final && headline(assessOutcome(outcome)),
    final && checksTable(work?.evidence),
  );
  const showDiff = (most: number): string => fenced(keepEnds(diff || "No changes.", most), "diff");

  const shown = diff !== undefined && fitted(COMMENT_ROOM - lead.length, showDiff);

  return paragraphs(
    lead,
    shown &&
      shown !== showDiff(Number.POSITIVE_INFINITY) &&
      "**The diff is cut to fit this comment. An approval also covers the part that is not shown.**",
    shown,
    "Reply with `/forge approve`, or with `/forge reject` and your reason.",
  );
}
