import { type Environment, joinFields } from "./host-git.js";

/** What the host knows of a checkout. The index inside is only a cache of it. */
export interface Tracking {
  /** The commit that the checkout stands on. */
  head: string;
  /** The tree that the next snapshot's pack builds on. */
  previous: string;
  /** `previous`, with the paths that were restored since. */
  current: string;
  /** The submodules in `current`. */
  submodules: string[];
  /** Whether the index holds `current`. A refused or interrupted call leaves it somewhere else. */
  indexed: boolean;
}

/** The variables and the input that `TRACKING_PRELUDE` reads. */
export function trackingInputs(
  tracking: Tracking,
  paths: readonly string[],
  submodules: readonly string[],
  forced: readonly string[] = [],
): { env: Environment; input: string } {
  return {
    env: {
      HEAD_COMMIT: tracking.head,
      PREVIOUS: tracking.previous,
      CURRENT: tracking.current,
      INDEXED: tracking.indexed ? "yes" : "",
    },
    input: joinFields([...paths, "", ...submodules, "", ...forced]),
  };
}

/** Forge's own index of a submodule that it has filled. */
export const SUBMODULE_INDEX = `
index_of_submodule() {
  echo "$GIT_DIR/submodule-$(printf %s "$1" | git hash-object --stdin)"
}
`;

/** The start of the scripts that snapshot and restore. Each call has a new, empty `TMPDIR`. */
export const TRACKING_PRELUDE = `${SUBMODULE_INDEX}
scratch=$TMPDIR
if [ -z "$INDEXED" ]; then rm -f "$GIT_DIR/index.lock"; fi

paths=() submodules=() forced=() excludes=() prunes=(-path ./.git)
while IFS= read -r -d '' path && [ -n "$path" ]; do paths+=("$path"); done
while IFS= read -r -d '' path && [ -n "$path" ]; do submodules+=("$path"); done
while IFS= read -r -d '' path; do forced+=("$path"); done

# As options, these outrank a "!" rule in a .gitignore. Pruning only saves time, so a few will do.
while IFS= read -r pattern; do
  excludes+=("--exclude=$pattern")
  if [ \${#excludes[@]} -le 50 ]; then prunes+=(-o -path ".$pattern"); fi
done < "$GIT_DIR/dependencies"

find_in_files() {
  find . \\( "\${prunes[@]}" \\) -prune -o "$@" 2> /dev/null || true
}

# Named pipes that git would open, and wait on for ever.
find_blocking_pipes() {
  find_in_files -type p \\( -iname '.git*' -o -path '*/.git/*' \\
    -o -name HEAD -o -name commondir -o -name packed-refs -o -path '*/refs/*' \\) "$@"
}

reset_index() {
  git read-tree --reset "$CURRENT"
}

# A file of HEAD that was deleted and is back counts again, even when an ignore rule covers it.
list_returned_files() {
  git diff-index --cached -z --diff-filter=D "$HEAD_COMMIT" -- "\${paths[@]}" |
    while IFS=': ' read -r -d '' _ mode _ oid _ && IFS= read -r -d '' path; do
      if [ -f "$path" ] || [ -L "$path" ]; then printf '%s %s\\t%s\\0' "$mode" "$oid" "$path"; fi
    done > "$scratch/returned"
}

track_returned_files() {
  if [ -s "$scratch/returned" ]; then git update-index -z --index-info < "$scratch/returned"; fi
}
`;
