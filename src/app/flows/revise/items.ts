// How each kind of feedback is put to the model.
import type { Remark, ReviewThread } from "../../../domain/review.js";
import type { FeedbackItem } from "../../../domain/task.js";
import { clip } from "../../../text/truncate.js";
import { lines, paragraphs } from "../../../text/words.js";
import { readCommand } from "../../intake/command.js";
import { excerpt } from "../../intake/discussion.js";
import { MAX_REMARK, ownWords, wording } from "../../intake/remarks.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { outsidersText, visibleText } from "../../intake/visible.js";

const MAX_THREAD = 16_000;
const HUNK_LINES = 12;
const COMMENTS_AT_EACH_END = 10;

export type NewItem = Omit<FeedbackItem, "id">;

/** The command, and the comment or review that it stands in. */
export type Request = Pick<CommandTrigger, "sender" | "comment"> & { text: string };

type Test = (remark: Remark) => boolean;

export function commandItem({ sender, comment, text }: Request): NewItem {
  return {
    source: "command",
    author: sender,
    summary: summarise(text),
    text: `${sender} (maintainer) asks:\n${excerpt(text, MAX_THREAD)}`,
    words: excerpt(text, MAX_REMARK),
    url: comment.url,
  };
}

export function threadItem(thread: ReviewThread, byWriter: Test, isRequest: Test): NewItem {
  const { id, path, line, comments } = thread;
  const orders = comments.filter(byWriter);
  const lead = orders.find(wording) ?? orders[0];

  // An outsider's words never become a criterion, also when a writer adopts their thread.
  const gist = (lead && summarise(wording(lead))) || "Address this thread";

  return {
    source: "thread",
    author: lead?.author ?? "",
    summary: `${gist} (${path}${line ? `:${line}` : ""})`,
    text: describeThread(thread, byWriter, isRequest),
    words: ownWords(orders),
    hunk: endOfHunk(thread.hunk),
    url: lead?.url,
    path,
    line,
    ref: id,
  };
}

export function remarkItem(remark: Remark, source: "review" | "comment"): NewItem {
  const author = remark.author ?? "";
  const does = source === "review" ? "requests changes" : "writes";

  return {
    source,
    author,
    summary: summarise(wording(remark)),
    text: `${author} (maintainer) ${does}:\n${said(remark, true)}`,
    words: ownWords([remark]),
    url: remark.url,
    ref: remark.id,
  };
}

export function describeThread(thread: ReviewThread, byWriter: Test, isRequest: Test): string {
  const { path, line, startLine, outdated, hunk, comments } = thread;
  const range = startLine && startLine !== line ? `lines ${startLine}-${line}` : `line ${line}`;
  const adoptedAt = comments.findLastIndex(
    (it) => byWriter(it) && (isRequest(it) || readCommand(it.body)?.name === "revise"),
  );

  const conversation = comments.flatMap((comment, index) => {
    const skipped = comments.length - 2 * COMMENTS_AT_EACH_END;
    if (index >= COMMENTS_AT_EACH_END && index < COMMENTS_AT_EACH_END + skipped) {
      return index === COMMENTS_AT_EACH_END ? `(Comments left out here: ${skipped}.)` : [];
    }

    const outsider = index < adoptedAt ? "a maintainer asks you to address this" : "context only";
    const role = byWriter(comment) ? "maintainer" : `no write access: ${outsider}`;
    const who = comment.own ? "Forge (you)" : `${comment.author ?? "A deleted account"} (${role})`;

    // Quoting keeps a comment's own lines from posing as another person's.
    return `${who}:\n${said(comment, comment.own || byWriter(comment)).replace(/^/gm, "> ")}`;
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

export function said({ body }: Remark, trusted: boolean): string {
  return excerpt(trusted ? visibleText(body) : outsidersText(body), MAX_REMARK);
}

/** It becomes a criterion, so it holds no quote: those may be an outsider's words. */
function summarise(text: string): string {
  const own = text.replace(/^ {0,3}>.*$/gm, "").trim();
  const prose = own.split("```", 1)[0]?.trim();
  const otherwise = own ? "Apply the suggestion" : text && "Address what is quoted";

  return clip((prose || otherwise).replace(/\s+/g, " "), 160);
}
