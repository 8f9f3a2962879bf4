import { LRUCache } from "lru-cache";
import { readBlobs, recentCommits } from "./blobs.js";
import { ensureBareRepository } from "./disk.js";
import { gitBytes, objectId, type Repository, splitFields } from "./host-git.js";
import { inspect } from "./inspect.js";
import { push } from "./push.js";
import { applicableDiff, changes, rawChanges, readableDiff, renames } from "./tree-diff.js";
import { commit, merge, mergeBase, pick, replay } from "./tree-edit.js";
import { listFiles, readFile, readFiles, treeOf } from "./tree-files.js";
import type { History, Identity } from "./workspace.js";

const REMEMBERED_BYTES = 16 * 2 ** 20;
const REMEMBERED_ENTRIES = 50_000;
export const MAX_PACK_BYTES = 512 * 2 ** 20;

/** As in git's own transfers. Every command opens every pack, so one for each step would add up. */
const UNPACK_BELOW_OBJECTS = 100;
const OBJECT_COUNT_OFFSET = 8;

export async function createHistoryRepository(
  dir: string,
  mirrorObjectsDir: string,
  identity: Identity,
): Promise<Repository> {
  await ensureBareRepository(dir);

  return {
    dir,
    answers: new LRUCache({ maxSize: REMEMBERED_BYTES }),
    listings: new LRUCache({ maxSize: REMEMBERED_ENTRIES }),
    env: {
      // Not in an alternates file: sandboxed git would follow that to a path which it cannot see.
      // The quotes let the path hold a colon.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(mirrorObjectsDir),
      GIT_AUTHOR_NAME: identity.name,
      GIT_AUTHOR_EMAIL: identity.email,
      GIT_COMMITTER_NAME: identity.name,
      GIT_COMMITTER_EMAIL: identity.email,
    },
  };
}

export function historyOf(repository: Repository): Omit<History, "identity"> {
  return {
    treeOf: (id) => treeOf(repository, id),
    listFiles: (tree) => listFiles(repository, tree),
    readFile: (tree, path) => readFile(repository, tree, path),
    readFiles: (tree, paths) => readFiles(repository, tree, paths),
    readBlobs: (ids, maxBytes) => readBlobs(repository, ids, maxBytes),
    recentCommits: (id, count) => recentCommits(repository, id, count),
    subjects: (id, count) => subjects(repository, id, count),

    changes: (from, to) => changes(repository, from, to),
    changedPaths: async (from, to) =>
      (await rawChanges(repository, from, to)).map(({ path }) => path),
    renames: (from, to) => renames(repository, from, to),
    inspect: (from, to) => inspect(repository, from, to),
    diff: (from, to, options) =>
      options?.binary ? applicableDiff(repository, from, to) : readableDiff(repository, from, to),

    pick: (base, source, paths) => pick(repository, base, source, paths),
    commit: (tree, parents, message) => commit(repository, tree, parents, message),

    mergeBase: (a, b) => mergeBase(repository, a, b),
    merge: (ours, theirs) => merge(repository, ours, theirs),
    replay: (base, changed, onto) => replay(repository, base, changed, onto),

    exportPack: (tip, known) => exportPack(repository, tip, known),
    importPack: (pack) => importPack(repository, pack),

    push: (remote, id, branch, options) => push(repository, remote, id, branch, options),
  };
}

async function subjects(repository: Repository, id: string, count: number): Promise<string[]> {
  const args = ["log", "-z", "--no-merges", "--format=%s", `--max-count=${count}`, objectId(id)];
  return splitFields((await gitBytes(repository, [...args, "--"])).toString());
}

async function exportPack(
  repository: Repository,
  tip: string,
  known: readonly string[],
): Promise<Buffer> {
  // Git leaves out a known commit's files only where that commit is a parent, unless told to.
  const exclusions = known.map(objectId).flatMap((id) => [`^${id}`, `^${id}^{tree}`]);

  return gitBytes(repository, ["pack-objects", "--quiet", "--revs", "--stdout"], {
    input: `${[objectId(tip), ...exclusions].join("\n")}\n`,
  });
}

/** Refuses malformed objects, such as a tree with a `.git` entry, and links to missing ones. */
export async function importPack(repository: Repository, pack: Buffer): Promise<void> {
  const isSmall =
    pack.length >= OBJECT_COUNT_OFFSET + 4 &&
    pack.readUInt32BE(OBJECT_COUNT_OFFSET) < UNPACK_BELOW_OBJECTS;
  const command = isSmall ? ["unpack-objects", "-q"] : ["index-pack", "--stdin"];

  const args = [...command, "--strict", `--max-input-size=${MAX_PACK_BYTES}`];
  await gitBytes(repository, args, { input: pack });
}
