import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import type { Sandbox } from "../sandbox/sandbox.js";
import { openCache } from "./cache.js";
import { createCheckouts } from "./checkout.js";
import { listIfPresent, readIfPresent, removeDirectory, replaceFile } from "./disk.js";
import { createHistoryRepository, historyOf } from "./history.js";
import { dropPins, openMirror } from "./mirror.js";
import { publicUrlOf } from "./origin.js";
import type { Identity, Remote, Workspace } from "./workspace.js";

export interface WorkspaceRequest {
  /** Runs with the same key share a mirror. */
  repositoryKey: string;
  runId: string;
  /** The author of commits. */
  identity: Identity;
}

export interface Workspaces {
  /** Starts empty: whatever an earlier attempt at the same run left on disk is removed. */
  open(request: WorkspaceRequest): Promise<Workspace>;
  /** Removes the directories and the pins of all other runs. */
  sweep(liveRunIds: readonly string[]): Promise<void>;
}

export function createWorkspaces(options: { dataDir: string; sandbox: Sandbox }): Workspaces {
  const dataDir = resolve(options.dataDir);

  return {
    open: (request) => open(dataDir, options.sandbox, request),
    sweep: (liveRunIds) => sweep(dataDir, liveRunIds),
  };
}

async function open(
  dataDir: string,
  sandbox: Sandbox,
  { repositoryKey, runId, identity }: WorkspaceRequest,
): Promise<Workspace> {
  const runName = safeName(runId);
  const runDir = join(dataDir, "runs", runName);
  const mirrorDir = join(dataDir, "mirrors", `${safeName(repositoryKey)}.git`);
  const attempt = randomUUID();

  await removeDirectory(runDir);
  await replaceFile(join(runDir, "attempt"), attempt);

  const mirror = await openMirror(mirrorDir, runName);
  const historyDir = join(runDir, "history.git");
  const repository = await createHistoryRepository(historyDir, mirror.objectsDir, identity);

  const cache = openCache({ sandbox, dir: join(dataDir, "cache"), scratch: runDir, repositoryKey });
  let origin: string | undefined;

  async function afterFetch<T>(remote: Remote, fetching: Promise<T>): Promise<T> {
    const result = await fetching;
    origin ??= await publicUrlOf(remote);

    // Borrowed objects do not say where a shallow history ends, so the history has to be told.
    const commits = await mirror.shallowCommits();
    if (commits !== "") await replaceFile(join(historyDir, "shallow"), commits);
    return result;
  }

  return {
    history: { identity, ...historyOf(repository) },
    fetch: (remote, ref) => afterFetch(remote, mirror.fetch(remote, ref)),
    ensureCommit: async (remote, commit) => afterFetch(remote, mirror.ensureCommit(remote, commit)),
    ...createCheckouts({
      runDir,
      sandbox,
      mirror,
      repository,
      identity,
      cache,
      origin: () => origin,
    }),
    toolchains: sandbox.toolchains,

    async dispose() {
      // A superseded attempt must not take its successor's files with it.
      if ((await readIfPresent(join(runDir, "attempt"))) !== attempt) return;

      await dropPins(mirrorDir, (name) => name === runName);
      await removeDirectory(runDir);
    },
  };
}

async function sweep(dataDir: string, liveRunIds: readonly string[]): Promise<void> {
  const live = new Set(liveRunIds.map(safeName));

  for (const name of await listIfPresent(join(dataDir, "runs"))) {
    if (!live.has(name)) await removeDirectory(join(dataDir, "runs", name));
  }
  for (const mirror of await listIfPresent(join(dataDir, "mirrors"))) {
    if (!mirror.endsWith(".git")) continue;
    await dropPins(join(dataDir, "mirrors", mirror), (name) => !live.has(name));
  }
}

/** One component of a path or of a ref's name, distinct for each id. */
function safeName(id: string): string {
  if (id === "") throw new Error("A repository key or run id must not be empty.");
  return id.replace(/[^\w-]/gu, (character) => `%${Buffer.from(character).toString("hex")}`);
}
