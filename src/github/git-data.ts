// Git objects and refs through the API. Objects are named by their content, or left unused, so
// these calls are safe to repeat.
import type { FileChange } from "../core/change.js";
import type { RepositoryClient } from "./app.js";
import { GitHubError, unless } from "./transport.js";

export const MAX_BLOB_BYTES = 40 * 2 ** 20;

/** GitHub times out on a request with very many entries. */
const ENTRIES_PER_REQUEST = 100;

const MODES = {
  file: "100644",
  executable: "100755",
  symlink: "120000",
  submodule: "160000",
} as const;

export interface TreeEdit {
  path: string;
  type: FileChange["type"];
  /** Null deletes the path. */
  oid: string | null;
}

export async function createBlob({ octokit, at }: RepositoryClient, bytes: Buffer): Promise<void> {
  await octokit.rest.git.createBlob({
    ...at,
    content: bytes.toString("base64"),
    encoding: "base64",
  });
}

/** Applies the edits in order, and returns the id of the resulting tree. */
export async function createTree(
  { octokit, at }: RepositoryClient,
  base: string,
  edits: readonly TreeEdit[],
): Promise<string> {
  let current = base;

  for (let from = 0; from < edits.length; from += ENTRIES_PER_REQUEST) {
    const tree = edits.slice(from, from + ENTRIES_PER_REQUEST).map(({ path, type, oid }) => ({
      path,
      mode: MODES[type],
      type: type === "submodule" ? ("commit" as const) : ("blob" as const),
      sha: oid,
    }));
    current = (await octokit.rest.git.createTree({ ...at, base_tree: current, tree })).data.sha;
  }
  return current;
}

/** GitHub signs a commit only if it is given no author, committer or signature. */
export async function createCommit(
  { octokit, at }: RepositoryClient,
  { message, tree, parents }: { message: string; tree: string; parents: string[] },
): Promise<{ sha: string; verified: boolean; reason: string }> {
  const { data } = await octokit.rest.git.createCommit({ ...at, message, tree, parents });
  return { sha: data.sha, verified: data.verification.verified, reason: data.verification.reason };
}

export async function hasCommit({ octokit, at }: RepositoryClient, sha: string): Promise<boolean> {
  const found = await unless([404, 422], octokit.rest.git.getCommit({ ...at, commit_sha: sha }));
  return found !== undefined;
}

/** Creates the branch or fast-forwards it. Succeeds if the commit is its head already. */
export async function advanceBranch(
  client: RepositoryClient,
  branch: string,
  sha: string,
): Promise<void> {
  const { octokit, at } = client;
  const head = await readHead(client, branch);
  if (head === sha) return;

  try {
    if (head)
      await octokit.rest.git.updateRef({ ...at, ref: `heads/${branch}`, sha, force: false });
    else await octokit.rest.git.createRef({ ...at, ref: `refs/heads/${branch}`, sha });
  } catch (error) {
    // A call that is repeated because its answer was lost is refused for its own effect.
    const refused = error instanceof GitHubError && error.status === 422;
    if (!refused || (await readHead(client, branch)) !== sha) throw error;
  }
}

async function readHead(
  { octokit, at }: RepositoryClient,
  branch: string,
): Promise<string | undefined> {
  const found = await unless([404], octokit.rest.git.getRef({ ...at, ref: `heads/${branch}` }));
  return found?.data.object.sha;
}
