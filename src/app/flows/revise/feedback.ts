import type { Remark, Review, ReviewThread } from "../../../domain/review.js";
import type { ContextBlock, FeedbackItem } from "../../../domain/task.js";
import { readCommand } from "../../intake/command.js";
import { excerpt } from "../../intake/discussion.js";
import { MAX_REMARK, wording } from "../../intake/remarks.js";
import { takeWithin } from "./batch.js";
import { addsNothing, isPlainRequest, saysSomething } from "./conversation.js";
import {
  commandItem,
  describeThread,
  type NewItem,
  type Request,
  remarkItem,
  said,
  threadItem,
} from "./items.js";

/** In characters. A round's first message has to leave most of a small window for the work. */
const ROUND = { room: 40_000, most: 30 };
const CONTEXT = { room: 10_000, most: 20 };

/** The end of the marker on a reply that reports a thread as addressed, but leaves it open. */
export const ADDRESSED = ":addressed";

export interface ReviewInput {
  request: Request;
  threads: readonly ReviewThread[];
  /** Oldest first. */
  reviews: readonly Review[];
  /** The pull request's conversation, oldest first. */
  comments: readonly Remark[];
  writers: ReadonlySet<string>;
  /** The `ref` of each review that an earlier run has addressed. Any other answer leaves it open. */
  answered: ReadonlySet<string>;
  /** The id of each comment and review that an earlier run has dealt with, in whatever way. */
  heard: ReadonlySet<string>;
  /** The App's name in a mention. */
  slug: string;
}

export interface CollectedFeedback {
  items: NewItem[];
  /** Open threads and reviews that are not orders. */
  context: ContextBlock[];
  /** The comments and reviews whose text is in the items. */
  covered: string[];
  /** How many threads and reviews did not fit, and wait for the next round. */
  postponed: number;
}

/** Sorts what reviewers wrote into items to answer, and context. Only a writer's text is an order. */
export function collectFeedback(input: ReviewInput): CollectedFeedback {
  const { request, writers } = input;
  const byWriter = (remark: Remark): boolean => !remark.bot && writers.has(remark.author ?? "");
  const isOrder = (remark: Remark): boolean =>
    byWriter(remark) && (readCommand(remark.body)?.name ?? "revise") === "revise";
  const isRequest = (remark: Remark): boolean => remark.id === request.comment.id;

  const open = input.threads.filter((it) => !it.resolved || it.comments.some(isRequest));
  const orders = open.filter((it) => it.comments.some(isOrder) && !wasAddressed(it));
  const standing = standingRequests(input.reviews).filter(({ id }) => !input.answered.has(id));

  const opinions = input.reviews.filter(({ state }) => ["COMMENTED", "APPROVED"].includes(state));
  const talk = [...opinions, ...input.comments].filter(
    (it) =>
      byWriter(it) && !isRequest(it) && !input.heard.has(it.id) && isPlainRequest(it, input.slug),
  );

  const asked = [
    ...orders.map((it) => ({
      remarks: it.comments,
      item: () => threadItem(it, byWriter, isRequest),
    })),
    ...standing
      .filter(byWriter)
      .map((it) => ({ remarks: [it], item: () => remarkItem(it, "review") })),
    ...talk.map((it) => ({ remarks: [it], item: () => remarkItem(it, "comment") })),
  ];
  // What Forge has answered comes last, or a declined thread would hold its place in every round.
  const urgency = ({ remarks }: { remarks: Remark[] }): number =>
    remarks.some(isRequest) ? 2 : Number(!remarks.at(-1)?.own);
  const batch = takeWithin(
    asked.toSorted((a, b) => urgency(b) - urgency(a)),
    ({ item }) => item(),
    ROUND,
  );

  const covered = [...batch.keys()].flatMap(({ remarks }) => remarks);
  const empty = [...input.reviews, ...input.comments].filter(
    (it) => byWriter(it) && addsNothing(it),
  );

  // Before a bare command, the words in its own comment are its text.
  const text = request.text || (saysSomething(request.comment) ? wording(request.comment) : "");
  const command = text && !covered.some(isRequest) ? [commandItem({ ...request, text })] : [];

  const ordered = new Set(orders);
  const background = [
    ...open
      .filter((thread) => !ordered.has(thread))
      .map((thread) => () => ({
        label: "Review thread that needs no answer",
        text: describeThread(thread, byWriter, isRequest),
      })),
    ...standing
      .filter((review) => !byWriter(review))
      .map((review) => () => ({
        label: `Review by ${review.author ?? "a deleted account"} (no write access)`,
        text: said(review, false),
      })),
  ];

  return {
    items: [...command, ...asked.flatMap((it) => batch.get(it) ?? [])],
    context: [
      ...(covered.some(isRequest) ? [] : wordsAround({ ...request, text })),
      ...takeWithin(background, (block) => block(), CONTEXT).values(),
    ],
    covered: [request.comment.id, ...[...covered, ...empty].map(({ id }) => id)],
    postponed: asked.length - batch.size,
  };
}

/** What stands before the command is not its text, but it may well explain it. */
function wordsAround({ sender, comment, text }: Request): ContextBlock[] {
  const whole = wording(comment);
  const label = `Comment in which ${sender} (maintainer) gave the command`;

  return whole && whole.replace(/^@\S+\s+/, "") !== text && whole !== text
    ? [{ label, text: excerpt(whole, MAX_REMARK) }]
    : [];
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
