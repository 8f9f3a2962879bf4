import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { readBlobs } from "./blobs.js";
import { gitBytes, gitFact, objectId, type Repository, splitFields } from "./host-git.js";
import type { TreeEntry } from "./workspace.js";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

const MAX_READ_BYTES = 10 * 2 ** 20;

export function typeOfMode(mode: string): TreeEntry["type"] {
  if (mode === "160000") return "submodule";
  if (mode === "120000") return "symlink";
  return mode === "100755" ? "executable" : "file";
}

export async function treeOf(repository: Repository, commit: string): Promise<string> {
  if (repository.listings?.get(commit)) return commit;

  const tree = await gitFact(repository, ["rev-parse", "--verify", `${objectId(commit)}^{tree}`]);
  return tree.toString().trim();
}

/** The start of a run asks for one tree's files many times, by its id and by its commit's. */
export async function listFiles(repository: Repository, commit: string): Promise<TreeEntry[]> {
  const tree = await treeOf(repository, commit);
  const known = repository.listings?.get(tree);
  if (known) return [...known];

  const entries = entriesOf(await gitFact(repository, ["ls-tree", "-r", "-z", tree]));
  repository.listings?.set(tree, entries, { size: entries.length + 1 });
  return [...entries];
}

function entriesOf(output: Buffer): TreeEntry[] {
  return splitFields(output.toString()).map((entry) => {
    const tab = entry.indexOf("\t");
    const [mode = "", , oid = ""] = entry.slice(0, tab).split(" ");
    return { path: entry.slice(tab + 1), type: typeOfMode(mode), oid };
  });
}

export async function listSubmodules(repository: Repository, tree: string): Promise<string[]> {
  const files = await listFiles(repository, tree);
  return files.filter((file) => file.type === "submodule").map((file) => file.path);
}

/** The path as git spells it, "." for the root. Undefined when no tree could hold it. */
export function pathInTree(path: string): string | undefined {
  const normal = posix.normalize(path);
  if (normal.includes("\0") || /^(\/|\.\.(\/|$))/.test(normal)) return undefined;
  return normal.endsWith("/") ? normal.slice(0, -1) : normal;
}

/** A test for being one of `roots` or lying below one. */
export function within(roots: readonly string[]): (path: string) => boolean {
  const set = new Set(roots);

  return (path) => {
    for (let part = path; part !== "." && part !== "/"; part = posix.dirname(part)) {
      if (set.has(part)) return true;
    }
    return set.has(".");
  };
}

/** Whether one of `paths` is the folder, holds it or lies in it. */
export function overlaps(paths: readonly string[], folder: string): boolean {
  return within(paths)(folder) || paths.some(within([folder]));
}

export async function readFile(
  repository: Repository,
  tree: string,
  path: string,
): Promise<Buffer | undefined> {
  const normal = pathInTree(path);
  if (normal === undefined) return undefined;

  // A tree that has not arrived yet must throw, or its files would be remembered as missing.
  const name = `${await treeOf(repository, tree)}:${normal}\0`;
  const found = await gitFact(
    repository,
    ["cat-file", "--batch-check", "--follow-symlinks", "-z"],
    name,
  );
  const [, oid, size] = /^([0-9a-f]{40}) blob (\d+)$/.exec(found.toString().trim()) ?? [];
  if (oid === undefined || Number(size) > MAX_READ_BYTES) return undefined;

  return gitFact(repository, ["cat-file", "blob", oid]);
}

/** What `readFile` gives for each path, from a few git processes however many there are. */
export async function readFiles(
  repository: Repository,
  tree: string,
  paths: readonly string[],
): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  if (paths.length === 0) return files;

  const entries = await listFiles(repository, tree);
  const isLinked = within(entries.filter(({ type }) => type === "symlink").map(({ path }) => path));
  const ids = new Map(entries.map(({ path, oid }) => [path, oid]));
  const wanted = paths.map((path) => ({ path, normal: pathInTree(path) ?? "." }));

  const needed = new Set(wanted.flatMap(({ normal }) => ids.get(normal) ?? []));
  const blobs = await readBlobs(repository, [...needed], MAX_READ_BYTES);

  for (const { path, normal } of wanted) {
    const bytes = isLinked(normal)
      ? await readFile(repository, tree, path)
      : blobs.get(ids.get(normal) ?? "");
    if (bytes) files.set(path, bytes);
  }
  return files;
}

/** Gives `use` a view of the repository whose private index holds `tree`. */
export async function withIndexOf<T>(
  repository: Repository,
  tree: string,
  use: (indexed: Repository) => Promise<T>,
): Promise<T> {
  const index = join(repository.dir, `index-${randomUUID()}`);
  const indexed = { ...repository, env: { ...repository.env, GIT_INDEX_FILE: index } };

  try {
    await gitBytes(indexed, ["read-tree", objectId(tree)]);
    return await use(indexed);
  } finally {
    await rm(index, { force: true });
  }
}
