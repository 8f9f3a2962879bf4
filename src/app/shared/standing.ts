// Whether what a person asked for still stands. Deliveries come late, twice and out of order, so they
// only say when to look. This looks, before a run starts or stops, and before it publishes.
import type { RepositoryClient } from "../../github/app.js";
import { type IssueComment, listComments } from "../../github/comments.js";
import { getItem, type Item } from "../../github/issues.js";
import { hasLabel, lastLabeller } from "../../github/labels.js";
import { canWrite } from "../../github/repository.js";
import type { Db } from "../../store/database/db.js";
import { getRun, type Run } from "../../store/queries/runs.js";
import { CALLS_OFF_WORDS } from "../intake/command.js";
import { commandIn } from "../intake/talk.js";
import type { Trigger } from "../intake/trigger.js";
import { type Asked, type RunRequest, requestOf } from "./request.js";

/** When the trigger's sender acted: by GitHub's clock where the delivery tells it. */
export function momentOf(trigger: Trigger, receivedAt: Date): Omit<Asked, "labelled"> {
  const issue = "issue" in trigger ? trigger.issue : undefined;
  const comment = trigger.type === "command" ? trigger.comment : undefined;
  const at = comment?.createdAt ?? issue?.updatedAt ?? receivedAt.toISOString();

  if (!comment) return { at, comments: issue?.comments };

  // The operator's orders stand in for comments, and have no number.
  const isNumbered = comment.kind === "issue_comment" && /^\d+$/.test(comment.id);
  return { at, commentId: isNumbered ? comment.id : undefined };
}

/** Whether the first is known to be the earlier. GitHub's times have whole seconds, so ids come first. */
export function isEarlier(a: Omit<Asked, "labelled">, b: Omit<Asked, "labelled">): boolean {
  if (a.commentId && b.commentId) return BigInt(a.commentId) < BigInt(b.commentId);

  const second = (at: string): number => Math.floor(Date.parse(at) / 1000);
  return second(a.at) < second(b.at);
}

/** What has become of the issue or pull request that ends work on it, as in "because …". */
export function whyNotOpen(item: Item | undefined): string | undefined {
  if (!item) return "the issue was deleted or moved";
  if (item.open) return undefined;

  return `the ${item.isPull ? "pull request" : "issue"} was ${item.merged ? "merged" : "closed"}`;
}

/** Whether the label that `sender` applied is still there, and was not put back by someone else who may not. */
export async function labelStands(
  client: RepositoryClient,
  { number, sender }: Pick<Trigger, "number" | "sender">,
  item: { labels: string[] },
  label: string,
): Promise<boolean> {
  if (!hasLabel(item, label)) return false;

  const last = (await lastLabeller(client, number, label)) ?? sender;
  return last === sender || canWrite(client, last);
}

/** Why the run must stop, as its report will say it. `remover` is known to have removed its label. */
export async function reasonToStop(
  { db, client }: { db: Db; client: RepositoryClient },
  { id }: Pick<Run, "id">,
  remover?: string,
): Promise<string | undefined> {
  const run = await getRun(db, id);
  if (!run || run.stopReason) return run?.stopReason ?? undefined;

  const request = requestOf(run);
  const item = await getItem(client, run.subject);
  if (!item?.open) return `Stopped, because ${whyNotOpen(item)}.`;

  if (restsOnLabel(request) && !hasLabel(item, request.config.label)) {
    return `Stopped, because ${remover ? `${remover} removed the label` : "the label was removed"}.`;
  }

  const stopper = request.asked && (await whoSaidStop(client, run.subject, item, request.asked));
  return stopper && `Stopped by ${stopper}.`;
}

function restsOnLabel({ asked, trigger }: RunRequest): boolean {
  return asked?.labelled ?? trigger.type === "issue_labelled";
}

/** A writer whose `/forge stop` is newer than the request, whether or not its delivery has come. */
async function whoSaidStop(
  client: RepositoryClient,
  number: number,
  item: Item,
  asked: Asked,
): Promise<string | undefined> {
  const since = new Date(Date.parse(asked.at) - 1000);
  const comments = await listComments(client, number, since);

  // Within the second of a label, the number of comments that the issue had then decides.
  const firstNew = comments.length - (item.comments - (asked.comments ?? item.comments));

  for (const [place, comment] of comments.entries()) {
    const said = { at: comment.createdAt, commentId: comment.id };
    const isNewer = isEarlier(asked, said) || (place >= firstNew && !isEarlier(said, asked));

    const { author } = comment;
    if (isNewer && author && saysStop(comment, client.app.slug) && (await canWrite(client, author)))
      return author;
  }
  return undefined;
}

/** A command in an edit does not count. Few comments get as far as being parsed. */
function saysStop({ bot, body, createdAt, updatedAt }: IssueComment, slug: string): boolean {
  if (bot || createdAt !== updatedAt || !CALLS_OFF_WORDS.test(body)) return false;
  return commandIn(body, slug)?.name === "stop";
}
