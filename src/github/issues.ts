import type { RepositoryClient } from "./app.js";
import { unless } from "./transport.js";

/** Undefined for an issue that was deleted, or for a number that is a pull request. */
export async function getIssue(
  { octokit, at }: RepositoryClient,
  issue_number: number,
): Promise<
  { title: string; body: string | null; author: string | null; open: boolean } | undefined
> {
  const found = await unless([404, 410], octokit.rest.issues.get({ ...at, issue_number }));
  if (!found || found.data.pull_request) return undefined;

  const { title, body, user, state } = found.data;
  return { title, body: body ?? null, author: user?.login ?? null, open: state === "open" };
}
