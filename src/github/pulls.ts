import type { RepositoryClient } from "./app.js";
import { AT_MOST_ONCE, findOrCreate, GitHubError } from "./transport.js";

export interface PullRequest {
  number: number;
  nodeId: string;
  url: string;
  title: string;
  body: string;
  author: string | null;
  open: boolean;
  merged: boolean;
  draft: boolean;
  head: string;
  headSha: string;
  base: string;
  /** Also true when the head's repository has been deleted. */
  fromFork: boolean;
  labels: string[];
}

interface RestPullRequest {
  number: number;
  node_id: string;
  html_url: string;
  title: string;
  body: string | null;
  user: { login: string } | null;
  state: string;
  merged_at: string | null;
  draft?: boolean;
  head: { ref: string; sha: string; repo: { id: number | bigint } | null };
  base: { ref: string };
  labels?: { name: string }[];
}

function pullOf({ repository }: RepositoryClient, data: RestPullRequest): PullRequest {
  return {
    number: data.number,
    nodeId: data.node_id,
    url: data.html_url,
    title: data.title,
    body: data.body ?? "",
    author: data.user?.login ?? null,
    open: data.state === "open",
    merged: Boolean(data.merged_at),
    draft: data.draft ?? false,
    head: data.head.ref,
    headSha: data.head.sha,
    base: data.base.ref,
    fromFork: String(data.head.repo?.id) !== repository.id,
    labels: data.labels?.map(({ name }) => name) ?? [],
  };
}

export async function getPull(client: RepositoryClient, pull_number: number): Promise<PullRequest> {
  const { data } = await client.octokit.rest.pulls.get({ ...client.at, pull_number });
  return pullOf(client, data);
}

/** Opens the pull request for this commit on this branch, unless that has been done. */
export function openPullOnce(
  client: RepositoryClient,
  pull: { head: string; sha: string; base: string; title: string; body: string; draft: boolean },
): Promise<PullRequest> {
  const { octokit, at } = client;
  const { head, base } = pull;
  const text = { title: client.redact(pull.title), body: client.redact(pull.body) };

  async function find(): Promise<PullRequest | undefined> {
    const { data } = await octokit.rest.pulls.list({
      ...at,
      head: `${at.owner}:${head}`,
      state: "all",
    });
    const found = data.find((it) => it.state === "open" || it.head.sha === pull.sha);
    return found && pullOf(client, found);
  }

  async function create(draft: boolean): Promise<PullRequest> {
    try {
      const parameters = { ...at, ...text, head, base, draft, request: AT_MOST_ONCE };
      return pullOf(client, (await octokit.rest.pulls.create(parameters)).data);
    } catch (error) {
      // Some plans have no drafts. The body still says that the work is unfinished.
      const refusal = error instanceof GitHubError && error.status === 422 ? error.message : "";
      if (draft && /draft/i.test(refusal)) return create(false);
      throw error;
    }
  }

  return findOrCreate(find, () => create(pull.draft));
}

export async function setPullBody(
  client: RepositoryClient,
  pull_number: number,
  body: string,
): Promise<void> {
  await client.octokit.rest.pulls.update({ ...client.at, pull_number, body });
}

/** REST cannot change whether a pull request is a draft. */
export async function markReady(client: RepositoryClient, { nodeId }: PullRequest): Promise<void> {
  await client.octokit.graphql(
    `mutation($id: ID!) {
      markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
    }`,
    { id: nodeId },
  );
}
