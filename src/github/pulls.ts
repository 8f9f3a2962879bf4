import type { RepositoryClient } from "./app.js";
import { findOrCreate, GitHubError, whileAllowed } from "./transport.js";

const MOST_LISTED = 300;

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

/** No more than a few pages' worth, since a large repository has thousands. */
export async function newestOpenPulls(client: RepositoryClient): Promise<PullRequest[]> {
  const { octokit, at } = client;
  const query = { ...at, state: "open", per_page: 100 } as const;
  const pulls: PullRequest[] = [];

  for await (const { data } of octokit.paginate.iterator(octokit.rest.pulls.list, query)) {
    pulls.push(...data.map((it) => pullOf(client, it)));
    if (pulls.length >= MOST_LISTED) break;
  }
  return pulls;
}

/**
 * Opens the pull request for this commit on this branch, unless that has been done. `beforeOpening`
 * is called before each try, and throws to prevent it.
 */
export function openPullOnce(
  client: RepositoryClient,
  pull: { head: string; sha: string; base: string; title: string; body: string; draft: boolean },
  beforeOpening?: () => Promise<void>,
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
    await beforeOpening?.();

    try {
      const parameters = {
        ...at,
        ...text,
        head,
        base,
        draft,
        request: whileAllowed(beforeOpening),
      };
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
