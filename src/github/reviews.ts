import { z } from "zod";
import {
  hasMarker,
  isInsider,
  type Remark,
  type Review,
  type ReviewThread,
} from "../domain/review.js";
import type { RepositoryClient } from "./app.js";
import { finishedBody, remarkOf } from "./comments.js";
import { AT_MOST_ONCE, findOrCreate } from "./transport.js";

const COMMENTS = `
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId body url diffHunk authorAssociation author { __typename login } }`;

const THREADS_QUERY = `
  query($owner: String!, $repo: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $repo) {
      pullRequest(number: $number) {
        reviewThreads(first: 50, after: $after) {
          pageInfo { hasNextPage endCursor }
          nodes {
            id isResolved isOutdated path line originalLine startLine
            comments(first: 100) { ${COMMENTS} }
          }
        }
      }
    }
  }`;

const COMMENTS_QUERY = `
  query($id: ID!, $after: String) {
    node(id: $id) {
      ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } }
    }
  }`;

const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });

const commentsSchema = z.object({
  pageInfo,
  nodes: z.array(
    z.object({
      fullDatabaseId: z.coerce.string(),
      body: z.string(),
      url: z.string(),
      diffHunk: z.string(),
      authorAssociation: z.string().optional(),
      author: z.object({ __typename: z.string(), login: z.string() }).nullable(),
    }),
  ),
});
type Comments = z.infer<typeof commentsSchema>;

const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  path: z.string(),
  line: z.number().nullish(),
  originalLine: z.number().nullish(),
  startLine: z.number().nullish(),
  comments: commentsSchema,
});

const threadsAnswer = z.object({
  repository: z.object({
    pullRequest: z.object({ reviewThreads: z.object({ pageInfo, nodes: z.array(threadSchema) }) }),
  }),
});
const commentsAnswer = z.object({ node: z.object({ comments: commentsSchema }) });

export async function listReviews(
  client: RepositoryClient,
  pull_number: number,
): Promise<Review[]> {
  const { octokit, at } = client;
  const parameters = { ...at, pull_number, per_page: 100 };
  const reviews = await octokit.paginate(octokit.rest.pulls.listReviews, parameters);

  return reviews.map((review) => ({ ...remarkOf(client, review), state: review.state }));
}

/** Threads exist only in GraphQL. */
export async function listThreads(
  client: RepositoryClient,
  number: number,
): Promise<ReviewThread[]> {
  const threads: ReviewThread[] = [];
  let after: string | null | undefined;

  do {
    const answer = await client.octokit.graphql(THREADS_QUERY, { ...client.at, number, after });
    const page = threadsAnswer.parse(answer).repository.pullRequest.reviewThreads;

    for (const node of page.nodes) {
      threads.push({
        id: node.id,
        resolved: node.isResolved,
        outdated: node.isOutdated,
        path: node.path,
        line: node.line ?? node.originalLine ?? undefined,
        startLine: node.startLine ?? undefined,
        hunk: node.comments.nodes[0]?.diffHunk ?? "",
        comments: await allComments(client, node.id, node.comments),
      });
    }
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : undefined;
  } while (after);

  return threads;
}

async function allComments(
  client: RepositoryClient,
  id: string,
  page: Comments,
): Promise<Remark[]> {
  const remarks = page.nodes.map(({ fullDatabaseId, author, body, url, ...rest }): Remark => {
    // GraphQL drops the "[bot]" of a login, so only the type tells the App from a person.
    const bot = author?.__typename === "Bot";
    const own = bot && author.login.replace(/\[bot\]$/, "") === client.app.slug;
    const insider = isInsider(rest.authorAssociation);
    return { id: fullDatabaseId, author: author?.login ?? null, own, bot, insider, body, url };
  });
  if (!page.pageInfo.hasNextPage) return remarks;

  const answer = await client.octokit.graphql(COMMENTS_QUERY, {
    id,
    after: page.pageInfo.endCursor,
  });
  return [
    ...remarks,
    ...(await allComments(client, id, commentsAnswer.parse(answer).node.comments)),
  ];
}

/** Replies unless the thread, as just read or as read again after a failure, has this key. */
export async function replyOnce(
  client: RepositoryClient,
  number: number,
  thread: ReviewThread,
  key: string,
  text: string,
): Promise<void> {
  let current: ReviewThread | undefined = thread;

  await findOrCreate<unknown>(
    async () => {
      current ??= (await listThreads(client, number)).find(({ id }) => id === thread.id);
      return current?.comments.find((comment) => hasMarker(comment, key));
    },
    () => {
      current = undefined;
      return client.octokit.graphql(
        `mutation($id: ID!, $body: String!) {
          addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) {
            comment { id }
          }
        }`,
        { id: thread.id, body: finishedBody(client, key, text), request: AT_MOST_ONCE },
      );
    },
  );
}

export async function resolveThread(client: RepositoryClient, { id }: ReviewThread): Promise<void> {
  await client.octokit.graphql(
    `mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }`,
    { id },
  );
}
