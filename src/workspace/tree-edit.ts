import {
  gitBytes,
  gitFailure,
  gitLine,
  joinFields,
  objectId,
  type Repository,
  splitFields,
  tryGit,
} from "./host-git.js";
import { type RawChange, rawChanges } from "./tree-diff.js";
import { treeOf, withIndexOf, within } from "./tree-files.js";

interface Merged {
  tree: string;
  conflicts: string[];
}

/** The tree `base` with some of the raw changes from it to another tree. */
export function applyChanges(
  repository: Repository,
  base: string,
  changes: readonly RawChange[],
): Promise<string> {
  // Mode 0 deletes an entry. An added one pushes out any file or directory that is in its way.
  const entries = changes.map(
    (change) => `${change.newMode} ${change.newOid}\t${change.pathBytes}`,
  );
  const input = Buffer.from(joinFields(entries), "latin1");

  return withIndexOf(repository, base, async (indexed) => {
    await gitBytes(indexed, ["update-index", "-z", "--index-info"], { input });
    return gitLine(indexed, ["write-tree"]);
  });
}

export async function pick(
  repository: Repository,
  base: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  const changes = await rawChanges(repository, base, source);

  // Picking a deleted file must not bring along a directory that has taken its name.
  const changedFiles = new Set(changes.map((change) => change.path));
  const isInNamedDirectory = within(paths.filter((path) => !changedFiles.has(path)));
  const named = new Set(paths);

  const picked = changes.filter(({ path }) => named.has(path) || isInNamedDirectory(path));
  if (picked.length === changes.length) return treeOf(repository, source);

  return picked.length === 0 ? treeOf(repository, base) : applyChanges(repository, base, picked);
}

export async function commit(
  repository: Repository,
  tree: string,
  parents: readonly string[],
  message: string,
): Promise<string> {
  const parentArgs = parents.flatMap((parent) => ["-p", objectId(parent)]);

  return gitLine(repository, ["commit-tree", ...parentArgs, `${objectId(tree)}^{tree}`], {
    input: message.endsWith("\n") ? message : `${message}\n`,
  });
}

export async function mergeBase(
  repository: Repository,
  a: string,
  b: string,
): Promise<string | undefined> {
  const args = ["merge-base", objectId(a), objectId(b)];
  const result = await tryGit(repository, args);

  if (result.exitCode === 1) return undefined;
  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdout.toString().trim();
}

export async function merge(repository: Repository, ours: string, theirs: string): Promise<Merged> {
  const options = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const args = ["merge-tree", ...options, objectId(ours), objectId(theirs)];
  const result = await tryGit(repository, args);

  // Exit code 1 stands for conflicts, but also for some errors, which print no tree.
  const [tree, ...conflicts] = splitFields(result.stdout.toString());
  if (tree === undefined || (result.exitCode !== 0 && result.exitCode !== 1)) {
    throw gitFailure(args, result);
  }
  return { tree, conflicts };
}

/** Before git 2.40, `merge-tree` takes no merge base, so scratch commits spell one out. */
export async function replay(
  repository: Repository,
  base: string,
  changed: string,
  onto: string,
): Promise<Merged> {
  const root = await commit(repository, base, [], "base");
  const ours = await commit(repository, onto, [root], "onto");
  const theirs = await commit(repository, changed, [root], "changed");

  return merge(repository, ours, theirs);
}
