import type { IssueReader } from "../../domain/ports.js";
import type { RepositoryClient } from "../../github/app.js";
import { listComments } from "../../github/comments.js";
import { getItem } from "../../github/issues.js";
import { findWriters } from "../../github/repository.js";
import { withoutInvisible } from "../../text/invisible.js";
import { paragraphs } from "../../text/words.js";
import { discussionBlocks, excerpt } from "../intake/discussion.js";
import { outsidersText } from "../intake/visible.js";

/** Less than a tool's result may hold, since each block's markup takes room too. */
const ROOM = 8000;
const LONGEST_BODY = 6000;

/** No maintainer has authorised these texts, so none of them gives a criterion or a permission. */
export function issueReader(client: RepositoryClient): IssueReader {
  return {
    async read(number) {
      const item = await getItem(client, number);
      if (!item) return undefined;

      const state = item.merged ? "merged" : item.open ? "open" : "closed";
      const author = item.author ?? "a deleted account";
      const body = excerpt(outsidersText(item.body ?? ""), LONGEST_BODY);
      const opening = {
        label: `${item.isPull ? "Pull request" : "Issue"} #${number} by ${author} (${state})`,
        text: paragraphs(withoutInvisible(item.title), body),
      };

      const comments = (await listComments(client, number)).filter(({ own }) => !own);
      const writers = await findWriters(client, comments);
      const said = comments.map((it) => ({ ...it, trusted: writers.has(it.author ?? "") }));

      return [opening, ...discussionBlocks(said, ROOM - opening.text.length)];
    },
  };
}
