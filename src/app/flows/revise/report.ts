import type { FeedbackAnswer, Outcome } from "../../../domain/outcome.js";
import { paragraphs, shortSha } from "../../../text/words.js";
import type { Answered } from "../../memory/for-run.js";
import { code } from "../../report/inert.js";
import { block, line } from "../../report/sections.js";

/** The rest of the comment is for the evidence. */
const ANSWERS_ROOM = 16_000;

export const NOTHING_TO_REVISE =
  "There is nothing to revise: no maintainer has asked for anything since the last round, " +
  "and the branch has no conflicts. Say what you want after `/forge revise`.";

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

/** The end of a revision, with the answers that have no thread to go in. `news` is Markdown. */
export function withAnswers(news: string, answers: readonly Answered[]): string {
  const room = Math.min(4000, Math.floor(ANSWERS_ROOM / 2 / Math.max(answers.length, 1)));
  const replies = answers.map(({ item, answer }) =>
    paragraphs(
      `> ${line(item.summary, Math.min(room, 300))}`,
      feedbackReply(answer, undefined, room),
    ),
  );

  return paragraphs(news, ...replies);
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
