import { CONFIG_PATHS } from "../config/repository.js";
import { UserError } from "../domain/errors.js";
import { MOST_PEOPLE_ASKED, type Remark } from "../domain/review.js";
import { decodeText } from "../text/decode.js";
import type { RepositoryClient } from "./app.js";
import { DOUBT_REFUSAL, GitHubError, unless } from "./transport.js";

const FIRST_PEOPLE = 5;
const MOST_LOOKUPS = 50;

/**
 * Asks the permission API. A label or an `author_association` proves nothing: triage access can
 * label, and an issue form labels for anyone.
 */
export async function canWrite(client: RepositoryClient, username: string): Promise<boolean> {
  const question = { ...client.at, username, request: DOUBT_REFUSAL };
  const answer = await unless(
    [403, 404, 422],
    client.octokit.rest.repos.getCollaboratorPermissionLevel(question),
  );
  return answer?.data.permission === "admin" || answer?.data.permission === "write";
}

/**
 * Those of the remarks' authors who are people with write access. Each costs a call, so in a crowd
 * it asks only about those whose words can be used: the newest, the first, and GitHub's insiders.
 */
export async function findWriters(
  client: RepositoryClient,
  remarks: readonly Pick<Remark, "author" | "bot" | "insider">[],
): Promise<Set<string>> {
  const peopleIn = (some: typeof remarks): string[] => [
    ...new Set(some.flatMap(({ author, bot }) => (author && !bot ? author : []))),
  ];
  const newest = remarks.toReversed();
  const asked = new Set<string>();
  const writers = new Set<string>();

  for (const people of [
    peopleIn(newest),
    peopleIn(newest.filter(({ insider }) => insider)),
    peopleIn(remarks).slice(0, FIRST_PEOPLE),
  ]) {
    let outsiders = 0;

    for (const login of people.slice(0, MOST_LOOKUPS)) {
      if (!asked.has(login) && (await canWrite(client, login))) writers.add(login);
      asked.add(login);
      if (!writers.has(login) && ++outsiders === MOST_PEOPLE_ASKED) break;
    }
  }
  return writers;
}

/**
 * From the default branch: a pull request's own copy proves nothing. Undefined means that there is
 * none, and so that the defaults hold. A file that is there but is no text throws a UserError.
 */
export async function readConfigFile(
  client: RepositoryClient,
): Promise<{ path: string; text: string } | undefined> {
  for (const path of CONFIG_PATHS) {
    const found = await unless([404], client.octokit.rest.repos.getContent({ ...client.at, path }));

    if (found) {
      if (!("content" in found.data) || found.data.encoding === "none") {
        throw new UserError(`${path} must be a file of at most 1 MB.`);
      }
      return { path, text: decodeText(Buffer.from(found.data.content, "base64")) };
    }
    if (await isListed(client, path)) {
      throw new GitHubError(`GitHub lists ${path}, but did not hand it over.`, 404, true);
    }
  }
  return undefined;
}

/** A 404 can be about the token. A folder's listing that lacks the name is about the file. */
async function isListed(client: RepositoryClient, path: string): Promise<boolean> {
  const folder = path.split("/").slice(0, -1).join("/");
  const question = { ...client.at, path: folder, request: folder ? {} : DOUBT_REFUSAL };
  const listing = await unless([404], client.octokit.rest.repos.getContent(question));

  // A repository with no commits has no root either.
  if (!listing) return folder !== "" && isListed(client, folder);
  return Array.isArray(listing.data) && listing.data.some((entry) => entry.path === path);
}

/** On the default branch. A refusal throws, and is never taken for a no. */
export async function hasSubmodules({ octokit, at }: RepositoryClient): Promise<boolean> {
  const { data } = await octokit.rest.repos.getContent({ ...at, path: "", request: DOUBT_REFUSAL });
  return !Array.isArray(data) || data.some(({ path }) => path === ".gitmodules");
}

/** Empty for a file of over 1 MB. Undefined if the commit has no such file. */
export async function readFileAt(
  { octokit, at }: RepositoryClient,
  path: string,
  ref: string,
): Promise<Buffer | undefined> {
  const found = await unless([403, 404], octokit.rest.repos.getContent({ ...at, path, ref }));
  return found && "content" in found.data ? Buffer.from(found.data.content, "base64") : undefined;
}
