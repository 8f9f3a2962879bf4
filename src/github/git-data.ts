// Git objects and refs through the API. Objects are named by their content, or left unused, so
// the calls that make them are safe to repeat.
import type { FileChange } from "../domain/change.js";
import type { RepositoryClient } from "./app.js";
import { unless, whileAllowed } from "./transport.js";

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

/** Whether a push ever left the branch at this commit. Undefined on a server that keeps no record. */
export async function wasEverHead(
  { octokit, at }: RepositoryClient,
  branch: string,
  sha: string,
): Promise<boolean | undefined> {
  const query = { ...at, ref: `refs/heads/${branch}`, per_page: 100 };
  const latest = await unless([403, 404], octokit.rest.repos.listActivities(query));
  return latest?.data.some(({ after }) => after === sha);
}

export interface BranchMove {
  branch: string;
  sha: string;
  /** The head that the branch must have. Without one, it must not exist. */
  expected?: string;
  /** Called before each try, and throws to prevent it. */
  check(): Promise<void>;
  signal?: AbortSignal;
}

/**
 * Creates the branch or fast-forwards it, with one try. False if its head is neither the expected
 * one nor the commit already.
 */
export async function advanceBranch(client: RepositoryClient, move: BranchMove): Promise<boolean> {
  const { octokit, at } = client;
  const { branch, sha, expected, check, signal } = move;
  const request = whileAllowed(check, signal);

  if (expected && (await swapHead(client, move))) return true;

  const head = await readHead(client, branch);
  if (head !== expected) return head === sha;

  await check();

  // GraphQL does not say why it refuses, and not every server lets an App use it. REST does both.
  if (head) {
    await octokit.rest.git.updateRef({ ...at, ref: `heads/${branch}`, sha, force: false, request });
  } else {
    await octokit.rest.git.createRef({ ...at, ref: `refs/heads/${branch}`, sha, request });
  }
  return true;
}

/** Only GraphQL compares and moves in one step. REST would undo a force-push that only rewinds. */
async function swapHead(
  { octokit, at }: RepositoryClient,
  { branch, sha, expected, check, signal }: BranchMove,
): Promise<boolean> {
  const repositoryId = (await octokit.rest.repos.get(at)).data.node_id;
  const refUpdates = [{ name: `refs/heads/${branch}`, beforeOid: expected, afterOid: sha }];
  await check();

  try {
    await octokit.graphql(
      "mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }",
      { input: { repositoryId, refUpdates }, request: whileAllowed(check, signal) },
    );
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === "GraphqlResponseError") return false;
    throw error;
  }
}

async function readHead(
  { octokit, at }: RepositoryClient,
  branch: string,
): Promise<string | undefined> {
  const found = await unless([404], octokit.rest.git.getRef({ ...at, ref: `heads/${branch}` }));
  return found?.data.object.sha;
}
