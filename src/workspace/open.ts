import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import type { Sandbox } from "../sandbox/sandbox.js";
import { openCache } from "./cache.js";
import { createCheckouts } from "./checkout.js";
import { listIfPresent, readIfPresent, removeDirectory, replaceFile } from "./disk.js";
import { createHistoryRepository, historyOf } from "./history.js";
import { openMeasurements } from "./measurements.js";
import { dropPins, openMirror } from "./mirror.js";
import { publicUrlOf } from "./origin.js";
import { openRefs } from "./refs.js";
import { openSubmodules } from "./submodules.js";
import type { Identity, Remote, Workspace } from "./workspace.js";

export interface WorkspaceRequest {
  /** Runs with the same key share a mirror. */
  repositoryKey: string;
  runId: string;
  /** The author of commits. */
  identity: Identity;
  /** A dependency cache that outlives the data directory, on its file system, and whose entries to use. */
  cache?: { dir: string; owner: string };
}

export interface Workspaces {
  /** Whether their commands run in a sandbox. */
  readonly confined: boolean;
  /** Starts empty: whatever an earlier attempt at the same run left on disk is removed. */
  open(request: WorkspaceRequest): Promise<Workspace>;
  /** Removes the directories and the pins of all other runs. */
  sweep(liveRunIds: readonly string[]): Promise<void>;
}

export function createWorkspaces(options: { dataDir: string; sandbox: Sandbox }): Workspaces {
  const dataDir = resolve(options.dataDir);

  return {
    confined: options.sandbox.kind !== "none",
    open: (request) => open(dataDir, options.sandbox, request),
    sweep: (liveRunIds) => sweep(dataDir, liveRunIds),
  };
}

async function open(
  dataDir: string,
  sandbox: Sandbox,
  { repositoryKey, runId, identity, cache: lasting }: WorkspaceRequest,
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

  const cache = openCache({
    sandbox,
    dir: lasting?.dir ?? join(dataDir, "cache"),
    scratch: runDir,
    repositoryKey: lasting?.owner ?? repositoryKey,
  });
  let origin: string | undefined;

  const refs = openRefs(mirror, repository);
  const submodules = openSubmodules(mirror, repository);

  /** Fetches what a person's clone of the commit has besides. */
  async function afterFetch(remote: Remote, commit: string, ref?: string): Promise<void> {
    origin ??= await publicUrlOf(remote);
    await refs.follow(remote, commit, ref);
    await submodules.fetch(remote, commit, refs.defaultCommit());
    await markShallow(historyDir);
  }

  /** Borrowed objects do not say where a shallow history ends, so the history has to be told. */
  async function markShallow(dir: string): Promise<void> {
    const commits = await mirror.shallowCommits();
    if (commits !== "") await replaceFile(join(dir, "shallow"), commits);
  }

  const supplies = new WeakMap();
  const shared = {
    runDir,
    sandbox,
    mirror,
    identity,
    cache,
    supplies,
    refs,
    submodules,
    origin: () => origin,
  };

  async function apart(): ReturnType<Workspace["apart"]> {
    const dir = join(runDir, `${randomUUID()}.git`);
    const own = await createHistoryRepository(dir, mirror.objectsDir, identity);
    await markShallow(dir);

    const { checkout } = createCheckouts({ ...shared, repository: own });
    return { history: { identity, ...historyOf(own) }, checkout };
  }

  return {
    history: { identity, ...historyOf(repository) },
    measurements: openMeasurements(join(dataDir, "measurements"), sandbox, repositoryKey, runId),

    async fetch(remote, ref) {
      const commit = await mirror.fetch(remote, ref);
      if (commit) await afterFetch(remote, commit, ref);
      return commit;
    },

    async ensureCommit(remote, commit) {
      const isThere = await mirror.ensureCommit(remote, commit);
      if (isThere) await afterFetch(remote, commit);
      return isThere;
    },

    missingSubmodules: async (commit) => (await submodules.of(repository, commit)).missing,
    confined: sandbox.kind !== "none",
    ...createCheckouts({ ...shared, repository }),
    apart,
    toolchains: sandbox.toolchains,
    publishable: sandbox.publishable,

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
