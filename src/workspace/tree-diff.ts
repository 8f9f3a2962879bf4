import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import type { FileChange } from "../domain/change.js";
import { replaceFile } from "./disk.js";
import { gitBytes, gitFact, objectId, type Repository, splitFields } from "./host-git.js";
import { typeOfMode } from "./tree-files.js";

/** One line of git's raw diff. */
export interface RawChange {
  path: string;
  /** The path's bytes, one character each: a name need not be valid UTF-8. */
  pathBytes: string;
  status: FileChange["status"];
  oldMode: string;
  newMode: string;
  newOid: string;
}

/** The repository is bare and has no index, so git sees none of the trees' attributes. */
export function diffTree(from: string, to: string, ...options: string[]): string[] {
  return ["diff-tree", "-r", "--no-renames", ...options, objectId(from), objectId(to)];
}

export async function rawChanges(
  repository: Repository,
  from: string,
  to: string,
): Promise<RawChange[]> {
  if (objectId(from) === to) return [];

  const output = await gitFact(repository, diffTree(from, to, "--raw", "-z"));
  const fields = splitFields(output.toString("latin1"));
  const found: RawChange[] = [];

  for (let at = 0; at < fields.length; at += 2) {
    const [summary = "", pathBytes = ""] = fields.slice(at, at + 2);
    const [oldMode = "", newMode = "", , newOid = "", letter] = summary.slice(1).split(" ");
    const path = Buffer.from(pathBytes, "latin1").toString();
    const status = letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    found.push({ path, pathBytes, status, oldMode, newMode, newOid });
  }
  return found;
}

/** One `FileChange` for each of `raw`, which is the raw diff between the same trees. */
export async function describeChanges(
  repository: Repository,
  from: string,
  to: string,
  raw: readonly RawChange[],
): Promise<FileChange[]> {
  if (raw.length === 0) return [];

  const [numstat, sizeLines] = await Promise.all([
    gitFact(repository, diffTree(from, to, "--numstat", "-z")),
    gitFact(
      repository,
      ["cat-file", "--batch-check=%(objecttype) %(objectsize)"],
      raw.map((change) => `${change.newOid}\n`).join(""),
    ),
  ]);
  const counts = splitFields(numstat.toString());
  const sizes = sizeLines
    .toString()
    .split("\n")
    .map((line) => Number(/^blob (\d+)$/.exec(line)?.[1] ?? 0));

  return raw.map(({ path, status, oldMode, newMode }, at) => {
    const [added, removed] = counts[at]?.split("\t") ?? [];
    const binary = added === "-";

    return {
      path,
      status,
      type: typeOfMode(status === "deleted" ? oldMode : newMode),
      bytes: sizes[at] ?? 0,
      binary,
      linesAdded: binary ? 0 : Number(added),
      linesRemoved: binary ? 0 : Number(removed),
    };
  });
}

export async function changes(
  repository: Repository,
  from: string,
  to: string,
): Promise<FileChange[]> {
  return describeChanges(repository, from, to, await rawChanges(repository, from, to));
}

export async function renames(
  repository: Repository,
  from: string,
  to: string,
): Promise<Map<string, string>> {
  const args = diffTree(from, to, "--find-copies", "--diff-filter=CR", "--name-status", "-z");
  const fields = splitFields((await gitFact(repository, args)).toString());
  const moved = new Map<string, string>();
  const copied = new Set<string>();

  for (let at = 0; at < fields.length; at += 3) {
    const [status = "", source = "", target = ""] = fields.slice(at, at + 3);
    if (status.startsWith("R")) moved.set(source, target);
    else copied.add(source);
  }
  return new Map([...moved].filter(([source]) => !copied.has(source)));
}

export async function readableDiff(
  repository: Repository,
  from: string,
  to: string,
): Promise<string> {
  if (objectId(from) === to) return "";

  const args = ["-c", "core.quotePath=false", ...diffTree(from, to, "--patch")];
  return (await gitFact(repository, args)).toString();
}

export async function applicableDiff(
  repository: Repository,
  from: string,
  to: string,
): Promise<string> {
  const args = diffTree(from, to, "--patch", "--binary", "--full-index");
  const patch = await gitBytes(repository, args);
  if (isUtf8(patch)) return patch.toString();

  // Text in another encoding would not survive in a string, but git's binary form is ASCII.
  const attributes = join(repository.dir, "all-binary");
  await replaceFile(attributes, "* -diff\n");
  const encoded = await gitBytes(repository, ["-c", `core.attributesFile=${attributes}`, ...args]);
  return encoded.toString();
}
