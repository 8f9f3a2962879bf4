// `commits.signed`: GitHub makes a signed twin of each commit, and the branch gets the twins.
import type { Start } from "../../domain/events.js";
import type { Commit } from "../../domain/plan.js";
import type { SignedIds } from "../../domain/signed-ids.js";
import { parentsOf } from "../../engine/session/start.js";
import type { RepositoryClient } from "../../github/app.js";
import {
  advanceBranch,
  type BranchMove,
  createBlob,
  createCommit,
  createTree,
  hasCommit,
  MAX_BLOB_BYTES,
  type TreeEdit,
} from "../../github/git-data.js";
import { AccessError, GitHubError } from "../../github/transport.js";
import type { History, PushResult } from "../../workspace/workspace.js";
import type { Started } from "../attempt/attempt.js";

export interface PushRefusal {
  ok: false;
  /** `stopped`: a person's word forbids the push, and `detail` says which. */
  reason: (PushResult & { ok: false })["reason"] | "unsigned" | "stopped";
  detail: string;
}

interface Sides {
  client: RepositoryClient;
  history: History;
  signal?: AbortSignal;
}

/**
 * The twins are logged before the branch moves, so that a resumed run knows them for its own.
 * Signing takes time, so `beforeMoving` is called after it, and throws to prevent the push.
 */
export async function pushSigned(
  started: Started,
  { commit, branch, expected }: { commit: string } & Pick<BranchMove, "branch" | "expected">,
  beforeMoving: () => Promise<void>,
): Promise<{ ok: true } | PushRefusal> {
  const { client, workspace, recorder, signal } = started;
  const { history } = workspace;
  const { state } = recorder;

  try {
    // GitHub may have dropped twins that no branch ever held.
    const logged = state.signed?.[commit];
    if (!logged || !(await hasCommit(client, logged))) {
      const signed = await signCommits({ client, history, signal }, state.start, state.commits);
      if (!signed.ok) return signed;
      await recorder.record({ type: "commits_signed", ids: signed.ids });
    }

    const twin = state.signed?.[commit];
    if (!twin) throw new Error(`${commit} is not one of the run's commits.`);

    const moved = await advanceBranch(client, {
      branch,
      sha: twin,
      expected,
      check: beforeMoving,
      signal,
    });
    return moved ? { ok: true } : { ok: false, reason: "moved", detail: "" };
  } catch (error) {
    if (!isRefusal(error)) throw error;

    const changes = await history.changes(state.start.commit, commit);
    const inWorkflows = changes.some(({ path }) => path.startsWith(".github/workflows/"));
    return { ok: false, reason: reasonFor(error, inWorkflows), detail: error.message };
  }
}

/** Moves no ref. */
async function signCommits(
  sides: Sides,
  start: Start,
  commits: readonly Commit[],
): Promise<{ ok: true; ids: SignedIds } | PushRefusal> {
  const ids: SignedIds = {};
  let parents = parentsOf(start);

  for (const { sha, tree, message } of commits) {
    const fault = await uploadTree(sides, parents, tree);
    if (fault) return { ok: false, reason: "unsigned", detail: fault };

    const twins = parents.map((parent) => ids[parent] ?? parent);
    const made = await createCommit(sides.client, { message, tree, parents: twins });
    if (!made.verified) {
      const detail = `GitHub made the commit without a valid signature (${made.reason}).`;
      return { ok: false, reason: "unsigned", detail };
    }

    ids[sha] = made.sha;
    parents = [sha];
  }
  return { ok: true, ids };
}

/** Builds the tree on GitHub from the first parent's. Returns why not, if it cannot. */
async function uploadTree(
  { client, history, signal }: Sides,
  parents: readonly string[],
  tree: string,
): Promise<string | undefined> {
  const base = await history.treeOf(parents[0] ?? tree);
  const edits = await editsBetween(history, base, tree);

  // What a merge brings in is on GitHub already.
  const listings = await Promise.all(parents.map((parent) => history.listFiles(parent)));
  const there = new Set(listings.flat().map(({ oid }) => oid));

  for (const { path, type, oid } of edits) {
    if (oid === null || type === "submodule" || there.has(oid)) continue;

    signal?.throwIfAborted();
    const bytes = (await history.readBlobs([oid], MAX_BLOB_BYTES)).get(oid);
    if (!bytes) {
      return `${path} is larger than the ${MAX_BLOB_BYTES / 2 ** 20} MiB that GitHub's API takes.`;
    }
    await createBlob(client, bytes);
    there.add(oid);
  }

  const built = await createTree(client, base, edits);
  return built === tree ? undefined : `GitHub built the tree ${built}, not the verified ${tree}.`;
}

/** Deletions come first, because a file may take a directory's name, or the reverse. */
async function editsBetween(history: History, from: string, to: string): Promise<TreeEdit[]> {
  const changes = await history.changes(from, to);
  const changed = new Set(changes.map(({ path }) => path));

  const deleted = changes
    .filter(({ status }) => status === "deleted")
    .map(({ path, type }) => ({ path, type, oid: null }));
  const written = (await history.listFiles(to)).filter(({ path }) => changed.has(path));

  return [...deleted, ...written];
}

/** Outages, lost access and a 404 after a rename are handled as for every other call. */
function isRefusal(error: unknown): error is GitHubError {
  if (!(error instanceof GitHubError) || error instanceof AccessError) return false;
  return !error.transient && [403, 409, 413, 422].includes(error.status);
}

function reasonFor({ status, message }: GitHubError, inWorkflows: boolean): PushRefusal["reason"] {
  if (/not a fast.forward|Reference already exists/i.test(message)) return "moved";
  if (/create or update workflow/.test(message)) return "workflows";
  if (status === 403) return inWorkflows ? "workflows" : "denied";
  return /\/git\/refs/.test(message) ? "rules" : "unsigned";
}
