// New comments about a run. Each mentions the requester, because an edit notifies nobody.
import type { FeedbackAnswer, Outcome, ReviewRequest } from "../core/outcome.js";
import type { FeedbackItem } from "../core/task.js";
import { clip } from "../core/truncate.js";
import { paragraphs, shortSha } from "../core/words.js";
import { fenced, inertBlock } from "./inert.js";
import {
  accountSection,
  checksTable,
  commandLog,
  concernsSection,
  criteriaSection,
  folded,
  line,
  planText,
  quote,
  redefinitionWarning,
  verdictLine,
} from "./sections.js";
import { shortfall } from "./wording.js";

const LONGEST_PATCH = 40_000;

export const RETRY_HINT = "Comment `/forge retry` to try again.";

export function shortfallLine(outcome: Outcome): string {
  return line(shortfall(outcome) ?? "A criterion's check still fails.", 600);
}

/** For a run that ended with nothing to publish. */
export function noChangeNotice(requester: string, outcome: Outcome): string {
  const { ending, account } = outcome;
  const finished = ending.kind === "unchanged";

  return paragraphs(
    `@${requester} Forge made no change. ${finished ? "" : shortfallLine(outcome)}`.trim(),
    ending.kind === "failed" && ending.log && commandLog(ending.log),
    concernsSection(outcome),
    accountSection(account),
    !finished && RETRY_HINT,
  );
}

export function draftNotice(requester: string, number: number, outcome: Outcome): string {
  return paragraphs(
    `@${requester} Forge could not finish, and opened what it has as draft #${number}. ` +
      shortfallLine(outcome),
    "Comment `/forge revise` there, with any advice, to have it go on.",
  );
}

/** For work that stays in Forge's database. `reason` is Markdown. */
export function heldBackNotice(
  requester: string,
  reason: string,
  saved: { runId: string; patch: string },
): string {
  const { runId, patch } = saved;
  const route = `The operator can download it from \`/api/runs/${runId}/patch\`.`;

  return paragraphs(
    `@${requester} ${reason}`,
    `Nothing was pushed. The work is saved as a patch. ${route}`,
    patch.length <= LONGEST_PATCH && folded("The patch", fenced(patch, "diff")),
  );
}

export function waitingNotice(requester: string, request: ReviewRequest, outcome: Outcome): string {
  const { stage, summary, diff, final } = request;
  const { plan, criteria, work } = outcome;

  if (stage === "question") {
    return paragraphs(
      `@${requester} Forge has a question:`,
      quote(summary),
      "Reply with `/forge answer` and your answer. The run waits as long as it takes.",
    );
  }

  return paragraphs(
    `@${requester} Forge waits for approval of this ${stage === "plan" ? "plan" : "diff"}.`,
    summary && quote(summary, 2000),
    stage === "plan" && plan && paragraphs(planText(plan), criteriaSection(criteria)),
    final && paragraphs(redefinitionWarning(work?.evidence), verdictLine(work?.evidence)),
    final && checksTable(work?.evidence),
    diff !== undefined && fenced(diff || "No changes.", "diff"),
    "Reply with `/forge approve`, or with `/forge reject` and your reason.",
  );
}

/** `commit` holds the change that addressed the item. */
export function feedbackReply(
  { outcome, reply }: FeedbackAnswer,
  commit: string | undefined,
): string {
  const lead = {
    addressed: commit && `Addressed in ${shortSha(commit)}.`,
    declined: "Forge did not make this change.",
    question: undefined,
  }[outcome];

  return paragraphs(lead, inertBlock(clip(reply, 4000)));
}

/** An answer to an item that has no thread to reply in. */
export function quotedReply(item: FeedbackItem, reply: string): string {
  return paragraphs(`> ${line(item.summary)}`, reply);
}
