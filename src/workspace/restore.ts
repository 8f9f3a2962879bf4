import type { Repository } from "./host-git.js";
import { requireSuccess, runScript, type Site } from "./site.js";
import { TRACKING_PRELUDE, type Tracking, trackingInputs } from "./tracking.js";
import { rawChanges } from "./tree-diff.js";
import { applyChanges } from "./tree-edit.js";
import { EMPTY_TREE, listSubmodules, overlaps, treeOf, within } from "./tree-files.js";

/** Makes the paths match `$WANTED`, a tree that holds nothing else, and the index `$TARGET`. */
const RESTORE = `${TRACKING_PRELUDE}
chmod u+rwx "$GIT_WORK_TREE"
cd "$GIT_WORK_TREE"

find_in_files -type d ! -perm -700 -exec chmod u+rwx {} \\;
find_blocking_pipes -exec rm -f {} +
[ -n "$INDEXED" ] || reset_index
list_returned_files
track_returned_files

# Git leaves alone the files that its index lacks, so a partial index makes a partial restore.
if [ "\${paths[0]}" != . ]; then
  index=$scratch/index
  git ls-files -z --stage -- "\${paths[@]}" |
    GIT_INDEX_FILE=$index git update-index -z --index-info
else
  index=$GIT_DIR/index
fi

# Tracked files come first, so that the restored ignore rules decide what is cleaned. Cleaning can
# remove a .gitignore, or a symlink that stood in for a directory, and so call for another round.
for round in 1 2 3 4 5 6 7 8; do
  GIT_INDEX_FILE=$index git read-tree --reset -u "$WANTED"
  if [ "$index" != "$GIT_DIR/index" ]; then git read-tree --reset "$TARGET"; fi

  git clean -ffd "\${excludes[@]}" -- "\${paths[@]}" > "$scratch/removed"
  [ -s "$scratch/removed" ] || break
done

# One that Forge fills gets its files back afterwards, and keeps what was built in it.
for path in "\${submodules[@]}"; do
  if [ -L "$path" ] || [ ! -d "$path" ] || [ ! -f "$(index_of_submodule "$path")" ]; then
    rm -rf "./$path"
  fi
  for asked in "\${paths[@]}"; do
    if [[ $asked == "$path"/* ]]; then rm -rf "./$asked"; fi
  done
  mkdir -p "./$path"
done

git update-index -q --ignore-submodules --refresh
`;

/** Makes `paths` ("." for everything) match `source`, and returns what is then known. */
export async function restoreFiles(
  site: Site,
  history: Repository,
  tracking: Tracking,
  source: string,
  paths: readonly string[],
): Promise<Tracking> {
  const everything = paths[0] === ".";
  const isWanted = within(paths);

  async function graftOnto(base: string): Promise<string> {
    const changes = await rawChanges(history, base, source);
    const wanted = changes.filter((change) => isWanted(change.path));
    return applyChanges(history, base, wanted);
  }

  const target = everything ? await treeOf(history, source) : await graftOnto(tracking.current);
  const wanted = everything ? target : await graftOnto(EMPTY_TREE);
  const submodules = await listSubmodules(history, target);
  const { env, input } = trackingInputs(
    tracking,
    paths,
    submodules.filter((path) => overlaps(paths, path)),
  );

  const result = await runScript(site, {
    script: RESTORE,
    mounts: [site.work, site.snapshots],
    env: { ...env, TARGET: target, WANTED: wanted },
    input,
  });
  requireSuccess(result, "restore the files");

  const previous = everything ? target : tracking.previous;
  return { head: tracking.head, previous, current: target, submodules, indexed: true };
}
