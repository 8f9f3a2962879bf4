import { hasMarker, isInsider, marker, type Remark } from "../domain/review.js";
import { clip } from "../text/truncate.js";
import type { RepositoryClient } from "./app.js";
import { AT_MOST_ONCE, findOrCreate, unless } from "./transport.js";

/** GitHub refuses a body of more than 65,536 characters. */
export const COMMENT_LIMIT = 64_000;

export interface IssueComment extends Remark {
  createdAt: string;
  updatedAt: string;
}

export interface CommentRef {
  kind: "issue_comment" | "review" | "review_comment";
  id: string;
  nodeId: string;
}

interface RestRemark {
  id: number | bigint;
  user: { login: string; type: string } | null;
  body?: string | null;
  html_url: string;
  author_association?: string;
}

export function remarkOf({ app }: RepositoryClient, { id, user, ...rest }: RestRemark): Remark {
  return {
    id: String(id),
    author: user?.login ?? null,
    own: user?.login === `${app.slug}[bot]`,
    bot: user?.type === "Bot",
    insider: isInsider(rest.author_association),
    body: rest.body ?? "",
    url: rest.html_url,
  };
}

/** Everything that Forge posts goes through here: no secret, never too long, with its marker. */
export function finishedBody(client: RepositoryClient, key: string, text: string): string {
  return `${clip(client.redact(text), COMMENT_LIMIT)}\n\n${marker(key)}`;
}

/** Oldest first. With `since`, only those that were written or edited from then on. */
export async function listComments(
  client: RepositoryClient,
  issue_number: number,
  since?: Date,
): Promise<IssueComment[]> {
  const { octokit, at } = client;
  const parameters = { ...at, issue_number, since: since?.toISOString(), per_page: 100 };
  const comments = await octokit.paginate(octokit.rest.issues.listComments, parameters);

  return comments.map((it) => ({
    ...remarkOf(client, it),
    createdAt: it.created_at,
    updatedAt: it.updated_at,
  }));
}

/** Posts the comment unless one with this key is already there. */
export function commentOnce(
  client: RepositoryClient,
  issue_number: number,
  key: string,
  text: string,
): Promise<Remark> {
  const body = finishedBody(client, key, text);

  return findOrCreate<Remark>(
    async () => (await listComments(client, issue_number)).find((it) => hasMarker(it, key)),
    async () => {
      const parameters = { ...client.at, issue_number, body, request: AT_MOST_ONCE };
      return remarkOf(client, (await client.octokit.rest.issues.createComment(parameters)).data);
    },
  );
}

/** Makes the comment with this key say `text`, posting it if need be. Returns its id. */
export async function showComment(
  client: RepositoryClient,
  place: { number: number; key: string; knownId?: string | null },
  text: string,
): Promise<string> {
  const { number, key, knownId } = place;
  const body = finishedBody(client, key, text);
  const edit = (id: string): Promise<unknown> =>
    client.octokit.rest.issues.updateComment({ ...client.at, comment_id: Number(id), body });

  // Someone may have deleted it.
  if (knownId && (await unless([404], edit(knownId)))) return knownId;

  const comment = await commentOnce(client, number, key, text);
  if (comment.body !== body) await edit(comment.id);
  return comment.id;
}

/**
 * Adds the text to a comment of Forge's, once, above the last paragraph that begins with `footer`.
 * False if the comment is gone, or has no room.
 */
export async function addToComment(
  client: RepositoryClient,
  place: { number: number; id: string; footer: string },
  key: string,
  text: string,
): Promise<boolean> {
  const comments = await listComments(client, place.number);
  if (comments.some((it) => hasMarker(it, key))) return true;

  const old = comments.find(({ id, own }) => own && id === place.id)?.body ?? "";
  const at = old.lastIndexOf(`\n\n${place.footer}`);
  const body = `${old.slice(0, at)}\n\n${finishedBody(client, key, text)}${old.slice(at)}`;
  if (at < 0 || body.length > COMMENT_LIMIT) return false;

  const edit = { ...client.at, comment_id: Number(place.id), body };
  return !!(await unless([404], client.octokit.rest.issues.updateComment(edit)));
}

/** GitHub ignores a second identical reaction, so this is safe to repeat. */
export async function react(
  { octokit, at }: RepositoryClient,
  { kind, id, nodeId }: CommentRef,
  content: "eyes" | "confused",
): Promise<void> {
  const parameters = { ...at, comment_id: Number(id), content };

  switch (kind) {
    case "issue_comment":
      await octokit.rest.reactions.createForIssueComment(parameters);
      break;
    case "review_comment":
      await octokit.rest.reactions.createForPullRequestReviewComment(parameters);
      break;
    case "review":
      await octokit.graphql(
        `mutation($subjectId: ID!, $content: ReactionContent!) {
          addReaction(input: { subjectId: $subjectId, content: $content }) { clientMutationId }
        }`,
        { subjectId: nodeId, content: content.toUpperCase() },
      );
      break;
  }
}
