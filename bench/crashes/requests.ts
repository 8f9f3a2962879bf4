// Tells what a request to the GitHub stand-in is, and which repository's run made it.
import type { GitHub } from "./stage.js";

export interface GitHubRequest {
  method: string;
  path: string;
  headers: Record<string, string | undefined>;
  body?: { query?: string };
}

/** Matched against the method, the path and any GraphQL query. */
const NAMES: [string, RegExp][] = [
  ["config read", /^GET \S+\/contents\//],
  ["fetch", /^POST \S+\/git-upload-pack/],
  ["push", /^(POST \S+\/git-receive-pack|(POST|PATCH) \S+\/git\/refs)|updateRefs/],
  ["comment", /^POST \S+\/issues\/\d+\/comments/],
  ["comment edit", /^PATCH \S+\/issues\/comments\//],
  ["check run", /^POST \S+\/check-runs/],
  ["pull request", /^POST \S+\/pulls /],
  ["thread reply", /addPullRequestReviewThreadReply/],
  ["thread resolution", /resolveReviewThread/],
  ["read", /^GET |^POST \S+\/graphql \s*query/],
];

export function nameOf({ method, path, body }: GitHubRequest): string {
  const text = `${method} ${path} ${body?.query ?? ""}`;
  return NAMES.find(([, pattern]) => pattern.test(text))?.[0] ?? "other write";
}

export function isWrite(request: GitHubRequest): boolean {
  return !["config read", "fetch", "read"].includes(nameOf(request));
}

export function isGit({ path }: GitHubRequest): boolean {
  return path.includes(".git/");
}

/** Undefined for what the App asks as itself, such as a token. */
export function repositoryOf(github: GitHub, { path, headers }: GitHubRequest): string | undefined {
  const token = github.tokens.find((it) => headers.authorization === `token ${it.token}`);
  return token?.repositories[0] ?? /\/([^/]+)\.git\//.exec(path)?.[1];
}
