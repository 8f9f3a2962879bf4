import type { Inbox } from "../../domain/ports.js";
import type { FeedbackItem } from "../../domain/task.js";
import type { RunContext } from "./session.js";

/** People paste keys into comments and prompts. Neither the log nor the model may get them. */
export function redactedInbox({ inbox, redact }: Pick<RunContext, "inbox" | "redact">): Inbox {
  const redactItem = (item: FeedbackItem): FeedbackItem => ({
    ...item,
    summary: redact(item.summary),
    text: redact(item.text),
    words: item.words && redact(item.words),
    hunk: item.hunk && redact(item.hunk),
  });

  return {
    async read(afterId) {
      return (await inbox.read(afterId)).map((message) => ({
        ...message,
        text: redact(message.text),
        feedback: message.feedback?.map(redactItem),
      }));
    },
  };
}
