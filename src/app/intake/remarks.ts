import type { Remark } from "../../domain/review.js";
import { paragraphs } from "../../text/words.js";
import { isCommandName, readCommand } from "./command.js";
import { excerpt } from "./discussion.js";
import { withoutMailTrailer } from "./mail.js";
import { visibleText } from "./visible.js";

export const MAX_REMARK = 6000;

/** What these remarks say, without lines quoted from others and without other commands' text. */
export function ownWords(remarks: readonly Remark[]): string {
  const texts = remarks
    .filter(({ body }) => (readCommand(body)?.name ?? "revise") === "revise")
    .map((remark) =>
      wording(remark)
        .replace(/^ {0,3}>.*\n?/gm, "")
        .trim(),
    );

  return excerpt(paragraphs(...texts), MAX_REMARK);
}

/** What a remark says, apart from a `/forge` command in it, and from a lesson or an id after one. */
export function wording({ body }: Pick<Remark, "body">): string {
  return visibleText(withoutMailTrailer(body))
    .replace(/^ {0,3}\/forge[,:]? +(?:remember|forget)\b.*(?:\n.+)*/im, "")
    .replace(/^ {0,3}\/forge[,:]? +(\w+)/im, (_, word: string) =>
      isCommandName(word.toLowerCase()) ? "" : word,
    )
    .trim();
}
