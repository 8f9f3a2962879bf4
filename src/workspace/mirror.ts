import { createHash, randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { simpleGit } from "simple-git";
import { messageOf } from "../domain/errors.js";
import {
  ensureBareRepository,
  listIfPresent,
  readIfPresent,
  removeDirectory,
  replaceFile,
} from "./disk.js";
import { gitLine, objectId, type Repository, tryGit } from "./host-git.js";
import { addressOf, remoteEnvironment, remoteError, TRANSFER_DEADLINE_MS } from "./remote.js";
import type { Remote } from "./workspace.js";

/**
 * One run's use of a repository's mirror, which any number of runs and processes share without a
 * lock. Every fetch writes a ref of its own below `refs/runs/RUN`, which pins the commit. The last
 * commit seen for each remote ref stays in `refs/tips`, so that later fetches are incremental.
 * Refs are never packed, so they are replaced and dropped as plain files.
 */
export interface Mirror {
  objectsDir: string;
  fetch(remote: Remote, ref: string): Promise<string | undefined>;
  ensureCommit(remote: Remote, commit: string): Promise<boolean>;
  /** For the ids of refs that the remote has just listed. */
  fetchObjects(remote: Remote, ids: readonly string[]): Promise<void>;
  /** Git's list of the commits at which a shallow source's history is cut off. Usually empty. */
  shallowCommits(): Promise<string>;
}

const PINS = "refs/runs";
const SHALLOW_ATTEMPTS = 4;
const IDS_PER_FETCH = 1000;

const FETCH_OPTIONS = [
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
  "--update-shallow",
];

export async function openMirror(dir: string, runName: string): Promise<Mirror> {
  await ensureBareRepository(dir);
  await dropPins(dir, (name) => name === runName);

  // Another run may drop a pin while git lists refs. By default, git takes that for corruption.
  const repository: Repository = { dir, env: { GIT_REF_PARANOIA: "0" } };
  const newPin = (): string => `${PINS}/${runName}/${randomUUID()}`;

  return {
    objectsDir: join(dir, "objects"),
    fetch: (remote, ref) => fetchRef(repository, remote, ref, newPin()),
    ensureCommit: (remote, commit) => ensureCommit(repository, remote, objectId(commit), newPin),
    fetchObjects: (remote, ids) => fetchObjects(repository, remote, ids),
    shallowCommits: async () => (await readIfPresent(join(dir, "shallow"))) ?? "",
  };
}

export async function dropPins(dir: string, isOver: (runName: string) => boolean): Promise<void> {
  for (const name of await listIfPresent(join(dir, PINS))) {
    if (isOver(name)) await removeDirectory(join(dir, PINS, name));
  }
}

async function fetchRef(
  repository: Repository,
  remote: Remote,
  ref: string,
  pin: string,
): Promise<string | undefined> {
  // These would change the refspec's meaning, and no ref has them in its name.
  if (ref === "" || /[:*^]/.test(ref)) return undefined;

  const failure = await tryFetch(repository, remote, `+${ref}:${pin}`);
  if (failure?.includes("couldn't find remote ref")) return undefined;
  if (failure !== undefined) throw remoteError(remote, `fetch ${ref}`, failure);

  const commit = await gitLine(repository, ["rev-parse", "--verify", `${pin}^{commit}`]);
  await keepTip(repository, ref, commit);
  return commit;
}

async function ensureCommit(
  repository: Repository,
  remote: Remote,
  commit: string,
  newPin: () => string,
): Promise<boolean> {
  if (!(await hasWholeCommit(repository, commit))) {
    let failure = await tryFetch(repository, remote, `+${commit}:${newPin()}`);

    // A server that speaks only the old protocol hands out commits by their branches alone.
    if (failure?.includes("unadvertised object")) {
      failure = await tryFetch(repository, remote, `+refs/heads/*:${newPin()}/*`);
    }

    if (failure?.includes("not our ref")) return false;
    if (failure !== undefined) throw remoteError(remote, `fetch commit ${commit}`, failure);
    if (!(await hasWholeCommit(repository, commit))) return false;

    await keepTip(repository, "by id", commit);
  }

  await replaceFile(join(repository.dir, newPin()), `${commit}\n`);
  return true;
}

async function fetchObjects(
  repository: Repository,
  remote: Remote,
  ids: readonly string[],
): Promise<void> {
  for (let at = 0; at < ids.length; at += IDS_PER_FETCH) {
    const failure = await tryFetch(repository, remote, ...ids.slice(at, at + IDS_PER_FETCH));
    if (failure !== undefined) throw remoteError(remote, "fetch the tags and branches", failure);
  }
}

/** An interrupted fetch can leave a commit without its files, so its presence is not enough. */
async function hasWholeCommit(repository: Repository, commit: string): Promise<boolean> {
  const args = ["rev-list", "--quiet", "--objects", `${commit}^{commit}`, "--not", "--all"];
  return (await tryGit(repository, args)).exitCode === 0;
}

function keepTip(repository: Repository, source: string, commit: string): Promise<void> {
  // Hashed, because a branch `a` may be followed by a branch `a/b`.
  const name = createHash("sha256").update(source).digest("hex");
  return replaceFile(join(repository.dir, "refs", "tips", name), `${commit}\n`);
}

/** Returns what git said when the fetch failed. */
async function tryFetch(
  repository: Repository,
  remote: Remote,
  ...refspecs: string[]
): Promise<string | undefined> {
  const env = { ...remoteEnvironment(remote), ...repository.env, GIT_DIR: repository.dir };
  const deadline = AbortSignal.timeout(TRANSFER_DEADLINE_MS);
  const git = simpleGit({
    baseDir: repository.dir,
    abort: deadline,
    allowEnvironment: Object.keys(env),
    allowConfig: ["http.*.extraheader"],
  }).env(env);

  for (let attempt = 1; ; attempt++) {
    try {
      await git.raw(["fetch", ...FETCH_OPTIONS, addressOf(remote), ...refspecs]);
      return undefined;
    } catch (error) {
      const failure = deadline.aborted ? "timed out" : messageOf(error);
      const lostShallowFile = /shallow\.lock|shallow file has changed/.test(failure);
      if (!lostShallowFile || attempt === SHALLOW_ATTEMPTS) return failure;
    }

    // The one lock that fetches share. Git holds it for an instant, so by then it is stale.
    await sleep(250);
    await rm(join(repository.dir, "shallow.lock"), { force: true });
  }
}
