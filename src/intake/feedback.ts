import type { Remark, Review, ReviewThread } from "../core/review.js";
import type { ContextBlock, FeedbackItem } from "../core/task.js";
import { clip } from "../core/truncate.js";
import { lines, paragraphs } from "../core/words.js";
import { parseCommand } from "./command.js";
import { excerpt } from "./discussion.js";
import type { CommandTrigger } from "./trigger.js";
import { visibleText } from "./visible.js";

const MAX_REMARK = 6000;
const MAX_THREAD = 16_000;
const HUNK_LINES = 12;

/** The end of the marker on a reply that reports a thread as addressed, but leaves it open. */
export const ADDRESSED = ":addressed";

export type NewItem = Omit<FeedbackItem, "id">;

export interface ReviewInput {
  /** The command, and the comment or review that it stands in. */
  request: Pick<CommandTrigger, "sender" | "comment"> & { text: string };
  threads: readonly ReviewThread[];
  /** Oldest first. */
  reviews: readonly Review[];
  writers: ReadonlySet<string>;
  /** The `ref` of each review that an earlier run has addressed. Any other answer leaves it open. */
  answered: ReadonlySet<string>;
}

export interface CollectedFeedback {
  items: NewItem[];
  /** Open threads and reviews that are not orders. */
  context: ContextBlock[];
  /** The comments and reviews whose text is in the items. */
  covered: string[];
}

/** Sorts what reviewers wrote into items to answer, and context. Only a writer's text is an order. */
export function collectFeedback(input: ReviewInput): CollectedFeedback {
  const { request, writers } = input;
  const byWriter = (remark: Remark): boolean => !remark.bot && writers.has(remark.author ?? "");
  const isOrder = (remark: Remark): boolean =>
    byWriter(remark) && (parseCommand(remark.body)?.name ?? "revise") === "revise";
  const isRequest = (remark: Remark): boolean => remark.id === request.comment.id;

  const open = input.threads.filter((it) => !it.resolved || it.comments.some(isRequest));
  const threads = open.filter((it) => it.comments.some(isOrder) && !wasAddressed(it));
  const standing = standingRequests(input.reviews).filter(({ id }) => !input.answered.has(id));
  const reviews = standing.filter(byWriter);

  const covered = [...threads.flatMap(({ comments }) => comments), ...reviews];
  const command: NewItem[] =
    request.text && !covered.some(isRequest)
      ? [
          {
            source: "command",
            author: request.sender,
            summary: summarise(request.text),
            text: `${request.sender} (maintainer) asks:\n${excerpt(request.text, MAX_THREAD)}`,
            words: excerpt(request.text, MAX_REMARK),
            url: request.comment.url,
          },
        ]
      : [];

  return {
    items: [
      ...command,
      ...threads.map((thread) => threadItem(thread, byWriter)),
      ...reviews.map(reviewItem),
    ],
    context: [
      ...(covered.some(isRequest) ? [] : wordsAround(request)),
      ...open
        .filter((thread) => !threads.includes(thread))
        .map((thread) => ({
          label: "Review thread that needs no answer",
          text: describeThread(thread, byWriter),
        })),
      ...standing
        .filter((review) => !byWriter(review))
        .map((review) => ({
          label: `Review by ${review.author ?? "a deleted account"} (no write access)`,
          text: said(review),
        })),
    ],
    covered: [request.comment.id, ...covered.map(({ id }) => id)],
  };
}

/** What stands before the command is not its text, but it may well explain it. */
function wordsAround({ sender, comment, text }: ReviewInput["request"]): ContextBlock[] {
  const whole = wording(comment);
  const label = `Comment in which ${sender} (maintainer) gave the command`;

  return whole && whole !== text ? [{ label, text: excerpt(whole, MAX_REMARK) }] : [];
}

export function numberItems(items: readonly NewItem[], taken = 0): FeedbackItem[] {
  return items.map((item, index) => ({ id: `F${taken + index + 1}`, ...item }));
}

/** With `resolve_threads` off, such a thread stays open although nothing more is asked. */
function wasAddressed({ comments }: ReviewThread): boolean {
  const last = comments.at(-1);
  return !!last?.own && last.body.trimEnd().endsWith(`${ADDRESSED} -->`);
}

/** Requests for changes that say something, and that their author has not withdrawn by approving. */
function standingRequests(reviews: readonly Review[]): Review[] {
  const withdrawn = (review: Review, index: number): boolean =>
    reviews.slice(index + 1).some((it) => it.author === review.author && it.state === "APPROVED");

  return reviews.filter(
    (review, index) =>
      review.state === "CHANGES_REQUESTED" && wording(review) && !withdrawn(review, index),
  );
}

function threadItem(thread: ReviewThread, byWriter: (remark: Remark) => boolean): NewItem {
  const { id, path, line, comments } = thread;
  const orders = comments.filter(byWriter);
  const lead = orders.find(wording) ?? orders[0];

  // An outsider's words never become a criterion, also when a writer adopts their thread.
  const gist = (lead && summarise(wording(lead))) || "Address this thread";

  return {
    source: "thread",
    author: lead?.author ?? "",
    summary: `${gist} (${path}${line ? `:${line}` : ""})`,
    text: describeThread(thread, byWriter),
    words: ownWords(orders),
    hunk: endOfHunk(thread.hunk),
    url: lead?.url,
    path,
    line,
    ref: id,
  };
}

function reviewItem(review: Review): NewItem {
  const author = review.author ?? "";

  return {
    source: "review",
    author,
    summary: summarise(wording(review)),
    text: `${author} (maintainer) requests changes:\n${said(review)}`,
    words: ownWords([review]),
    url: review.url,
    ref: review.id,
  };
}

function describeThread(thread: ReviewThread, byWriter: (remark: Remark) => boolean): string {
  const { path, line, startLine, outdated, hunk, comments } = thread;
  const range = startLine && startLine !== line ? `lines ${startLine}-${line}` : `line ${line}`;
  const adoptedAt = comments.findLastIndex(
    (it) => byWriter(it) && parseCommand(it.body)?.name === "revise",
  );

  const conversation = comments.map((comment, index) => {
    const outsider = index < adoptedAt ? "a maintainer asks you to address this" : "context only";
    const role = byWriter(comment) ? "maintainer" : `no write access: ${outsider}`;
    const who = comment.own ? "Forge (you)" : `${comment.author ?? "A deleted account"} (${role})`;

    // Quoting keeps a comment's own lines from posing as another person's.
    return `${who}:\n${said(comment).replace(/^/gm, "> ")}`;
  });

  return paragraphs(
    lines(
      `Review thread on ${path}${line ? `, ${range}` : ""}`,
      outdated && "The code has changed since, so the line may have moved.",
      endOfHunk(hunk),
    ),
    excerpt(conversation.join("\n\n"), MAX_THREAD),
  );
}

function endOfHunk(hunk: string): string {
  return excerpt(hunk.split("\n").slice(-HUNK_LINES).join("\n"), MAX_REMARK);
}

/** What these remarks say, without lines quoted from others and without other commands' text. */
export function ownWords(remarks: readonly Remark[]): string {
  const texts = remarks
    .filter(({ body }) => (parseCommand(body)?.name ?? "revise") === "revise")
    .map((remark) =>
      wording(remark)
        .replace(/^ {0,3}>.*\n?/gm, "")
        .trim(),
    );

  return excerpt(paragraphs(...texts), MAX_REMARK);
}

function said({ body }: Remark): string {
  return excerpt(visibleText(body), MAX_REMARK);
}

/** What a remark says, apart from a `/forge` command in it. */
function wording({ body }: Pick<Remark, "body">): string {
  return visibleText(body)
    .replace(/^ {0,3}\/forge +\w+/im, "")
    .trim();
}

function summarise(text: string): string {
  const prose = text.split("```", 1)[0]?.trim();
  return clip((prose || (text && "Apply the suggestion")).replace(/\s+/g, " "), 160);
}
