import { messageOf } from "../core/errors.js";
import type { CommandResult } from "../sandbox/sandbox.js";
import { importPack, MAX_PACK_BYTES } from "./history.js";
import { objectId, type Repository, splitFields } from "./host-git.js";
import { readOnly, runScript, type Site } from "./site.js";
import { TRACKING_PRELUDE, type Tracking, trackingInputs } from "./tracking.js";
import { within } from "./tree-files.js";
import type { Snapshot } from "./workspace.js";

const MB = 2 ** 20;
const MAX_FILE_MB = 50;
const MAX_STEP_MB = 200;
const MAX_NAMED_PATHS = 10;

/** The script's exit code when its output is a kind of fault, and then the paths that have it. */
const REFUSED = 3;

const FAULTS: Readonly<Record<string, string>> = {
  pipe: "Git cannot read past these named pipes. Delete them",
  special: "These are no longer regular files. Delete or revert them",
  nested: "These are git repositories of their own. Delete their .git, or ignore them",
  submodule: "These are submodules, which Forge cannot change. Leave them empty",
};

/** Prints the tree's id on a line and, if that is not the previous one, a pack. */
const SNAPSHOT = `${TRACKING_PRELUDE}
cd "$GIT_WORK_TREE"

refuse_any() {
  [ -s "$scratch/$1" ] || return 0
  printf '%s\\0' "$1"
  cat "$scratch/$1"
  exit ${REFUSED}
}

# Asked for a path inside a nested repository, git would list nothing at all.
widen_to_nested_repositories() {
  for at in "\${!paths[@]}"; do
    path=\${paths[at]}
    while [[ $path == */* ]]; do
      path=\${path%/*}
      if [ -e "$path/.git" ]; then paths[at]=$path; fi
    done
  done
}

# Lists the files to record, and takes those that are gone out of the index.
scan() {
  track_returned_files
  if [ "\${paths[0]}" = . ]; then git update-index -q --ignore-submodules --refresh; fi

  git diff-files -z --name-status --ignore-submodules=all -- "\${paths[@]}" |
    while IFS= read -r -d '' status && IFS= read -r -d '' path; do
      if [ "$status" = D ]; then printf '%s\\0' "$path" >&3
      elif [ -L "$path" ] || [ -f "$path" ]; then printf './%s\\0' "$path"
      elif [ -d "$path" ]; then printf '%s\\0' "$path" >&3
      else printf '%s\\0' "$path" >&4
      fi
    done > "$scratch/files" 3> "$scratch/gone" 4> "$scratch/special"

  # First, or a directory that took a file's place would not be listed.
  if [ -s "$scratch/gone" ]; then git update-index -z --force-remove --stdin < "$scratch/gone"; fi

  git ls-files -z --others --exclude-standard "\${excludes[@]}" -- "\${paths[@]}" |
    while IFS= read -r -d '' path; do
      case $path in
        */) printf '%s\\0' "$path" >&3 ;;
        *) printf './%s\\0' "$path" ;;
      esac
    done >> "$scratch/files" 3> "$scratch/nested"
}

check_sizes() {
  if stat -c %s . > /dev/null 2>&1; then format=(-c %s); else format=(-f %z); fi
  xargs -0 stat "\${format[@]}" < "$scratch/files" > "$scratch/sizes"

  limits='$1 > ${MAX_FILE_MB * MB} || (sum += $1) > ${MAX_STEP_MB * MB} { exit 1 }'
  if awk "$limits" "$scratch/sizes"; then return 0; fi

  while IFS= read -r -d '' path && read -r size <&3; do
    printf '%s %s\\0' "$size" "\${path#./}"
  done < "$scratch/files" 3< "$scratch/sizes" > "$scratch/size"
  refuse_any size
}

record() {
  find_blocking_pipes -print0 > "$scratch/pipe"
  refuse_any pipe

  for path in "\${submodules[@]}"; do
    if [ -d "$path" ] && [ -n "$(ls -A "./$path")" ]; then printf '%s\\0' "$path"; fi
  done > "$scratch/submodule"
  refuse_any submodule

  reset_index
  [ \${#paths[@]} -gt 0 ] || return 0
  widen_to_nested_repositories
  scan

  # A new ignore rule also covers the files that earlier snapshots took in.
  if grep -aqF .gitignore "$scratch/files"; then
    reset_index
    git ls-files -z --cached --ignored --exclude-standard -- "\${paths[@]}" > "$scratch/ignored"
    git update-index -z --force-remove --stdin < "$scratch/ignored"
    scan
  fi

  refuse_any special
  refuse_any nested
  [ -s "$scratch/files" ] || return 0
  check_sizes
  git -c core.protectHFS=true update-index -z --add --replace --stdin < "$scratch/files"
}

record
tree=$(git write-tree)
echo "$tree"

if [ "$tree" != "$PREVIOUS" ]; then
  printf '%s\\n^%s\\n' "$tree" "$PREVIOUS" | git pack-objects --quiet --revs --stdout
fi
`;

/** Git mentions these and carries on, which would pass for "no changes". */
const SKIPPED_PATH = /^Ignoring path |could not open directory|Permission denied|name too long/m;

/** Records `paths` ("." for everything) on top of `tracking.current`, and imports the result. */
export async function takeSnapshot(
  site: Site,
  history: Repository,
  tracking: Tracking,
  paths: readonly string[],
): Promise<Snapshot> {
  const isWanted = within(paths);
  const submodules = tracking.submodules.filter(
    (submodule) => isWanted(submodule) || paths.some(within([submodule])),
  );

  const result = await runScript(site, {
    script: SNAPSHOT,
    mounts: [readOnly(site.work), site.snapshots],
    ...trackingInputs(tracking, paths, submodules),
    stdoutLimit: MAX_PACK_BYTES,
  });
  if (result.exitCode !== 0 || SKIPPED_PATH.test(result.output)) return refusal(explain(result));

  const tree = objectId(result.stdout.toString("latin1", 0, 40));
  if (tree === tracking.previous) return { ok: true, tree };

  const pack = result.stdout.subarray(41);
  try {
    await importPack(history, pack);
  } catch (error) {
    const finding = /error: object [0-9a-f]{40}: (.*)/.exec(messageOf(error))?.[1];
    if (finding === undefined) throw error;
    return refusal(`Git rejects them as unsafe. Undo the change behind this: ${finding}`);
  }
  return { ok: true, tree, pack };
}

function refusal(reason: string): Snapshot {
  return { ok: false, message: `The changes could not be recorded. ${reason}` };
}

function explain(result: CommandResult): string {
  if (result.ending !== "exited") {
    return "Reading the files took too long or gave too much. Delete or ignore what was generated.";
  }
  if (result.exitCode !== REFUSED) {
    const messages = [...new Set(result.output.trim().split("\n"))];
    return `Mend, delete or revert what git names here: ${firstFew(messages)}`;
  }

  const [kind = "", ...entries] = splitFields(result.stdout.toString());
  if (kind === "size") return explainSizes(entries);
  return `${FAULTS[kind]}: ${firstFew(entries.map(quoted))}.`;
}

function explainSizes(entries: readonly string[]): string {
  const files = entries
    .map((entry) => ({
      bytes: Number.parseInt(entry, 10),
      path: entry.slice(entry.indexOf(" ") + 1),
    }))
    .sort((a, b) => b.bytes - a.bytes);
  const oversized = files.filter((file) => file.bytes > MAX_FILE_MB * MB);

  const named = (oversized.length > 0 ? oversized : files).map(
    (file) => `${quoted(file.path)} (${Math.ceil(file.bytes / MB)} MB)`,
  );
  const rule =
    oversized.length > 0
      ? `A file may have at most ${MAX_FILE_MB} MB`
      : `One step may change at most ${MAX_STEP_MB} MB`;

  return `${rule}. Delete, revert or ignore these: ${firstFew(named)}.`;
}

function quoted(path: string): string {
  return JSON.stringify(path.replace(/^\.\//, ""));
}

function firstFew(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMED_PATHS).join(", ");
  const more = names.length - MAX_NAMED_PATHS;
  return more > 0 ? `${shown} and ${more} more` : shown;
}
