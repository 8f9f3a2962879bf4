import type { AddedLine, InspectedChange } from "../domain/change.js";
import { gitBytes, joinFields, type Repository, splitFields } from "./host-git.js";
import { describeChanges, diffTree, type RawChange, rawChanges } from "./tree-diff.js";
import { withIndexOf } from "./tree-files.js";

/** For each file apart, so that a huge one never uses up the share of an ordinary one. */
const MAX_ADDED_BYTES = 5 * 2 ** 20;

export async function inspect(
  repository: Repository,
  from: string,
  to: string,
): Promise<InspectedChange[]> {
  const raw = await rawChanges(repository, from, to);
  if (raw.length === 0) return [];

  const patchArgs = diffTree(from, to, "--patch", "--unified=0", "--text", "--irreversible-delete");
  const [described, patch, lfsBefore, lfsAfter] = await Promise.all([
    describeChanges(repository, from, to, raw),
    gitBytes(repository, patchArgs),
    usesLfs(repository, from, raw),
    usesLfs(repository, to, raw),
  ]);

  const added = addedLinesByFile(patch);
  if (added.length !== raw.length) throw new Error("Git's patch does not match its list of files.");

  return described.map((change, at) => ({
    ...change,
    added: change.type === "submodule" ? [] : (added[at] ?? []),
    lfs: lfsBefore[at] === true || lfsAfter[at] === true,
  }));
}

/** For each of `raw`, whether the attributes in `tree` hand its path to Git LFS. */
async function usesLfs(
  repository: Repository,
  tree: string,
  raw: readonly RawChange[],
): Promise<boolean[]> {
  const input = Buffer.from(joinFields(raw.map((change) => change.pathBytes)), "latin1");
  const output = await withIndexOf(repository, tree, (indexed) =>
    gitBytes(indexed, ["check-attr", "--cached", "--stdin", "-z", "filter"], { input }),
  );

  // Three fields for each path: the path, the attribute and its value.
  const fields = splitFields(output.toString("latin1"));
  return raw.map((_, at) => fields[at * 3 + 2] === "lfs");
}

/** Reads a patch that has no context lines. Files come in the patch's order. */
function addedLinesByFile(patch: Buffer): AddedLine[][] {
  const files: AddedLine[][] = [];
  let header = "";
  let bytesLeft = 0;
  let nextLine: number | undefined;

  for (const line of linesOf(patch)) {
    const marker = line.toString("latin1", 0, 1);

    if (marker === "d" && line.toString("latin1", 0, 11) === "diff --git ") {
      // A file that changes its type comes twice under the same header: deleted, then added.
      if (line.toString("latin1") !== header) files.push([]);
      header = line.toString("latin1");
      bytesLeft = MAX_ADDED_BYTES;
      nextLine = undefined;
    } else if (marker === "@") {
      nextLine = Number(/\+(\d+)/.exec(line.toString("latin1"))?.[1]);
    } else if (marker === "+" && nextLine !== undefined && bytesLeft > 0) {
      const text = line.toString("utf8", 1, 1 + bytesLeft).replace(/\r$/, "");
      files.at(-1)?.push({ line: nextLine++, text });
      bytesLeft -= line.length;
    }
  }
  return files;
}

function* linesOf(bytes: Buffer): Generator<Buffer> {
  let start = 0;
  for (let end = bytes.indexOf("\n"); end !== -1; end = bytes.indexOf("\n", start)) {
    yield bytes.subarray(start, end);
    start = end + 1;
  }
}
