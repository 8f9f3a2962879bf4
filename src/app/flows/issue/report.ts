import { isReady, type Outcome } from "../../../domain/outcome.js";
import { paragraphs } from "../../../text/words.js";
import { shortfallLine } from "../../report/notices.js";

export function draftNotice(requester: string, number: number, outcome: Outcome): string {
  if (isReady(outcome)) {
    return (
      `@${requester} Forge opened #${number} as a draft, since this project has no checks that ` +
      "could verify it. Name them as `checks` in `.github/forge.yml`."
    );
  }

  return paragraphs(
    `@${requester} Forge could not finish, and opened what it has as draft #${number}. ` +
      shortfallLine(outcome),
    "Comment `/forge revise` there, with any advice, to have it go on.",
  );
}
