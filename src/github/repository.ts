import { CONFIG_PATHS } from "../config/repository.js";
import { decodeText } from "../core/text-file.js";
import type { RepositoryClient } from "./app.js";
import { unless } from "./transport.js";

/**
 * Asks the permission API. A label or an `author_association` proves nothing: triage access can
 * label, and an issue form labels for anyone.
 */
export async function canWrite(client: RepositoryClient, username: string): Promise<boolean> {
  const answer = await unless(
    [403, 404, 422],
    client.octokit.rest.repos.getCollaboratorPermissionLevel({ ...client.at, username }),
  );
  return answer?.data.permission === "admin" || answer?.data.permission === "write";
}

/** Those of the remarks' authors who are people with write access. */
export async function findWriters(
  client: RepositoryClient,
  remarks: readonly { author: string | null; bot: boolean }[],
): Promise<Set<string>> {
  const people = new Set(remarks.flatMap(({ author, bot }) => (author && !bot ? author : [])));
  const writers = new Set<string>();

  for (const login of people) {
    if (await canWrite(client, login)) writers.add(login);
  }
  return writers;
}

/** From the default branch: a pull request's own copy proves nothing. */
export async function readConfigFile(
  client: RepositoryClient,
): Promise<{ path: string; text: string } | undefined> {
  for (const path of CONFIG_PATHS) {
    const found = await unless([404], client.octokit.rest.repos.getContent({ ...client.at, path }));

    if (found && "content" in found.data) {
      return { path, text: decodeText(Buffer.from(found.data.content, "base64")) };
    }
  }
  return undefined;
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
