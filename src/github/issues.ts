import type { RepositoryClient } from "./app.js";
import { DOUBT_REFUSAL, unless } from "./transport.js";

/** An issue or a pull request, as it is now. */
export interface Item {
  title: string;
  body: string | null;
  author: string | null;
  open: boolean;
  isPull: boolean;
  merged: boolean;
  labels: string[];
  /** How many it has. */
  comments: number;
}

/** Undefined if it was deleted, or moved to another repository. */
export async function getItem(
  { octokit, at }: RepositoryClient,
  issue_number: number,
): Promise<Item | undefined> {
  const question = { ...at, issue_number, request: DOUBT_REFUSAL };
  const data = (await unless([404, 410], octokit.rest.issues.get(question)))?.data;

  // A renamed repository looks the same from here, so it is asked where it is now.
  if (!data?.repository_url.endsWith(`/${at.owner}/${at.repo}`)) {
    const here = await octokit.rest.repos.get(at);
    if (!data?.repository_url.endsWith(`/${here.data.full_name}`)) return undefined;
  }

  return {
    title: data.title,
    body: data.body ?? null,
    author: data.user?.login ?? null,
    open: data.state === "open",
    isPull: !!data.pull_request,
    merged: !!data.pull_request?.merged_at,
    labels: data.labels.flatMap((label) => (typeof label === "string" ? label : label.name) ?? []),
    comments: data.comments,
  };
}

/** Undefined also for a number that is a pull request. */
export async function getIssue(
  client: RepositoryClient,
  number: number,
): Promise<Item | undefined> {
  const item = await getItem(client, number);
  return item?.isPull ? undefined : item;
}
