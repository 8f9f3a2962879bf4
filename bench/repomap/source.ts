import { execFileSync } from "node:child_process";
import type { MapSource } from "../../src/repomap/mapper.js";
import { readBlobs, recentCommits } from "../../src/workspace/blobs.js";
import { listFiles } from "../../src/workspace/tree-files.js";

export function git(dir: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: dir, encoding: "utf8", maxBuffer: 2 ** 30 }).trim();
}

/** Reads a repository, bare or not, with the functions that a run uses. */
export function sourceAt(dir: string): MapSource {
  const repository = { dir: git(dir, "rev-parse", "--absolute-git-dir"), env: {} };

  return {
    listFiles: (tree) => listFiles(repository, tree),
    readBlobs: (ids, maxBytes) => readBlobs(repository, ids, maxBytes),
    recentCommits: (commit, count) => recentCommits(repository, commit, count),
  };
}
