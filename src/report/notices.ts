// New comments about a run. Each mentions the requester, because an edit notifies nobody.
import type { FeedbackAnswer, Outcome, ReviewRequest } from "../core/outcome.js";
import type { FeedbackItem } from "../core/task.js";
import { keepEnds } from "../core/truncate.js";
import { paragraphs, shortSha } from "../core/words.js";
import { code, fenced } from "./inert.js";
import {
  accountSection,
  block,
  checksTable,
  commandLog,
  concernsSection,
  criteriaSection,
  fitted,
  folded,
  line,
  planText,
  quote,
  verdictLine,
  weakeningWarning,
} from "./sections.js";
import { shortfall } from "./wording.js";

const LONGEST_PATCH = 40_000;
/** Of a whole comment. GitHub allows 65,536 characters. */
const COMMENT_ROOM = 60_000;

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

/** Why a run that made changes has none to publish, as Markdown. */
export function heldBackReason(outcome: Outcome): string {
  const { ending, account } = outcome;

  return paragraphs(
    shortfallLine(outcome),
    ending.kind === "failed" && ending.log && commandLog(ending.log),
    concernsSection(outcome),
    accountSection(account),
    RETRY_HINT,
  );
}

export interface SavedPatch {
  runId: string;
  patch: string;
}

/** For work that stays in Forge's database. `reason` is Markdown. */
export function heldBackNotice(requester: string, reason: string, saved: SavedPatch): string {
  const lead = paragraphs(
    `@${requester} ${reason}`,
    "Nothing was pushed. The work is saved as a patch.",
  );
  return withPatch(lead, saved);
}

/** For changes that the run's commits lack. */
export function leftoverNotice(requester: string, saved: SavedPatch): string {
  const lead =
    `@${requester} Forge could not commit some of its changes. ` +
    "They are saved as a patch, which applies on top of its commits.";
  return withPatch(lead, saved);
}

function withPatch(lead: string, { runId, patch }: SavedPatch): string {
  const shown = patch.length <= LONGEST_PATCH ? fenced(patch, "diff") : "";

  return paragraphs(
    `${lead} The operator can download it from \`/api/runs/${runId}/patch\`.`,
    shown.length <= COMMENT_ROOM - lead.length && shown && folded("The patch", shown),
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

  const lead = paragraphs(
    `@${requester} Forge waits for approval of this ${stage === "plan" ? "plan" : "diff"}.`,
    summary && quote(summary, 2000),
    stage === "plan" && plan && paragraphs(planText(plan), criteriaSection(criteria)),
    weakeningWarning(request.redefinitions, request.weakenings),
    final && verdictLine(work?.evidence),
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

/** `commit` holds the change that addressed the item. */
export function feedbackReply(
  { outcome, reply }: FeedbackAnswer,
  commit: string | undefined,
  room = 4000,
): string {
  const lead = {
    addressed: commit && `Addressed in ${shortSha(commit)}.`,
    declined: "Forge did not make this change.",
    question: undefined,
  }[outcome];

  return paragraphs(lead, block(reply, room));
}

export interface Answered {
  item: FeedbackItem;
  answer: FeedbackAnswer;
  commit: string | undefined;
}

/** The end of a revision, with the answers that have no thread to go in. `news` is Markdown. */
export function revisedNotice(
  requester: string,
  news: string,
  answers: readonly Answered[],
): string {
  const room = Math.min(4000, Math.floor(COMMENT_ROOM / 2 / Math.max(answers.length, 1)));
  const replies = answers.map(({ item, answer, commit }) =>
    paragraphs(`> ${line(item.summary, Math.min(room, 300))}`, feedbackReply(answer, commit, room)),
  );

  return paragraphs(`@${requester} ${news}`, ...replies);
}

/** What a revision did to the branch. `merging` names the base, if it conflicted. */
export function revisionNews({ work }: Outcome, merging: string | undefined): string {
  const base = merging && code(merging);
  if (!work) return `Forge made no change.${base ? ` The conflicts with ${base} remain.` : ""}`;

  const head = shortSha(work.head);
  const { length } = work.commits;
  if (length === 0) return `The draft needed no new commit. Forge verified ${head} as it stands.`;

  const pushed = length === 1 ? `Pushed ${head}.` : `Pushed ${length} commits, up to ${head}.`;
  return base ? `Merged ${base} in and resolved the conflicts. ${pushed}` : pushed;
}
