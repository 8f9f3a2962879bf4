import { MOST_PEOPLE_ASKED } from "../../domain/review.js";
import type { ContextBlock } from "../../domain/task.js";
import { outsidersText, visibleText } from "./visible.js";

export interface IssueComment {
  /** Null for a deleted account. */
  author: string | null;
  /** Whether its author has write access. */
  trusted: boolean;
  body: string;
}

/** No single comment may crowd out the others. */
const MAX_COMMENT = 15_000;
const MIN_EXCERPT = 500;

/** Hidden text takes no room, but reading it takes time. */
const MAX_READ = 250_000;

/**
 * The comments that fit in `room` characters, in their order. Maintainers' are chosen first, and
 * the newest before older ones. A last block says how many were left out.
 */
export function discussionBlocks(comments: readonly IssueComment[], room: number): ContextBlock[] {
  const byWorth = [...comments.entries()].sort(
    ([i, a], [j, b]) => Number(b.trusted) - Number(a.trusted) || j - i,
  );
  const chosen = new Map<number, ContextBlock>();
  let left = room;
  let read = 0;
  const outsiders = new Set<string | null>();

  for (const [index, comment] of byWorth) {
    if (left < MIN_EXCERPT || read > MAX_READ) break;

    // Of those before, nobody has asked whether they have write access.
    if (!comment.trusted && outsiders.add(comment.author).size > MOST_PEOPLE_ASKED) break;

    const shown = comment.trusted ? visibleText(comment.body) : outsidersText(comment.body);
    const block = {
      label: labelOf(comment),
      text: excerpt(shown, Math.min(left, MAX_COMMENT)),
    };
    chosen.set(index, block);
    left -= block.label.length + block.text.length;
    read += comment.body.length;
  }

  const blocks = comments.flatMap((_, index) => chosen.get(index) ?? []).filter(({ text }) => text);
  const omitted = comments.filter((_, index) => !chosen.has(index));
  return omitted.length === 0 ? blocks : [...blocks, omissionNote(omitted)];
}

/** The start and the end of a long text, with a line that says how much is missing. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;

  // Half of a surrogate pair is not valid in JSON columns or in requests to a model.
  const half = Math.floor(limit / 2);
  const start = text.slice(0, half).replace(/\p{Surrogate}$/u, "");
  const end = text.slice(-half).replace(/^\p{Surrogate}/u, "");

  return `${start}\n\n(${text.length - start.length - end.length} characters are left out here.)\n\n${end}`;
}

function labelOf({ author, trusted }: IssueComment): string {
  return `Comment by ${author ?? "a deleted account"} (${trusted ? "maintainer" : "no write access"})`;
}

function omissionNote(omitted: IssueComment[]): ContextBlock {
  const trusted = omitted.filter((comment) => comment.trusted).length;

  return {
    label: "Note from Forge",
    text: `The discussion is too long to show whole. Comments left out: ${omitted.length}, of which ${trusted} by maintainers.`,
  };
}
