import { DROP_UNCHANGED_FILES, LIST_WANTED_FILES, SORT_SUBMODULES } from "./snapshot-cases.js";
import { TRACKING_PRELUDE } from "./tracking.js";

export const MB = 2 ** 20;
export const MAX_FILE_MB = 50;
export const MAX_STEP_MB = 200;

/** The script's exit code when its output is a kind of fault, and then the paths that have it. */
export const REFUSED = 3;

/**
 * Prints the tree's id on a line and, if that is not the previous one, a pack. It runs at every
 * step that can change a file, so what only reads runs side by side, and rare cases are found first
 * and then paid for.
 */
export const SNAPSHOT = `${TRACKING_PRELUDE}${DROP_UNCHANGED_FILES}${SORT_SUBMODULES}${LIST_WANTED_FILES}
cd "$GIT_WORK_TREE"
if [ "\${paths[0]}" = . ]; then everything=true; else everything=false; fi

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

list_changed_files() {
  git -c core.preloadIndex="$everything" diff-files -z --name-status --ignore-submodules=all -- "\${paths[@]}" |
    while IFS= read -r -d '' status && IFS= read -r -d '' path; do
      if [ "$status" = D ]; then printf '%s\\0' "$path" >&3
      elif [ -L "$path" ] || [ -f "$path" ]; then printf './%s\\0' "$path"
      elif [ -d "$path" ]; then printf '%s\\0' "$path" >&3
      else printf '%s\\0' "$path" >&4
      fi
    done > "$scratch/files" 3> "$scratch/gone" 4> "$scratch/special"
}

list_new_files() {
  git ls-files -z --others --exclude-standard "\${excludes[@]}" -- "\${paths[@]}" |
    while IFS= read -r -d '' path; do
      case $path in
        */) printf '%s\\0' "$path" >&3 ;;
        *) printf './%s\\0' "$path" ;;
      esac
    done > "$scratch/new" 3> "$scratch/nested"
}

# What the index holds although an ignore rule covers it, as "MODE ID STAGE<tab>PATH".
list_forced_files() {
  git ls-files -z --stage --cached --ignored --exclude-standard
}

# Such a file stays tracked when it moves. It is known by its bytes or, if empty, by its name.
list_moved_files() {
  gone=
  while IFS=' ' read -r -d '' _ oid entry; do
    path=/\${entry:2}
    [ -e ".$path" ] || gone+=" $oid $oid/\${path##*/}/"
  done < <(list_forced_files)
  [ -n "$gone" ] || return 0

  git ls-files -z --others "\${excludes[@]}" -- "\${paths[@]}" |
    while IFS= read -r -d '' path; do
      if [ -f "$path" ] && [ ! -L "$path" ] && [ -r "$path" ]; then printf './%s\\0' "$path"; fi
    done > "$scratch/untracked"
  xargs -0 git hash-object --no-filters -- < "$scratch/untracked" > "$scratch/ids"

  while IFS= read -r -d '' path && read -r oid <&3; do
    if [ -s "$path" ]; then key=" $oid "; else key=" $oid/\${path##*/}/"; fi
    if [[ $gone == *"$key"* ]]; then printf '100644 %s\\t%s\\0' "$oid" "\${path#./}"; fi
  done < "$scratch/untracked" 3< "$scratch/ids" >> "$scratch/returned"
}

# A new ignore rule also covers what earlier snapshots took in, unless the old rules did so too.
drop_newly_ignored_files() {
  reset_index
  mkdir "$scratch/old"
  GIT_LITERAL_PATHSPECS=0 git ls-files -z -- '*.gitignore' |
    git checkout-index -z --stdin --prefix="$scratch/old/"
  (cd "$scratch/old" && GIT_WORK_TREE=$PWD list_forced_files) > "$scratch/forced"

  git ls-files -z --cached --ignored --exclude-standard > "$scratch/ignored"
  git update-index -z --force-remove --stdin < "$scratch/ignored"
  git update-index -z --index-info < "$scratch/forced"
  refresh_index
}

# Lists the files to record, and takes those that are gone out of the index.
scan() {
  list_changed_files & changed=$!
  list_new_files & new=$!
  list_returned_files & returned=$!
  list_wanted_files & planned=$!
  for listing in $changed $new $returned $planned; do wait "$listing"; done

  if [ -s "$scratch/gone" ]; then list_moved_files; fi
  if [ -s "$scratch/returned" ]; then
    track_returned_files
    if $everything; then refresh_index; fi
    list_changed_files
  fi
  if [ -s "$scratch/gone" ]; then git update-index -z --force-remove --stdin < "$scratch/gone"; fi

  # A directory that took a file's place is listed only once the file is out of the index.
  if [ -s "$scratch/returned" ] || [ -s "$scratch/gone" ]; then list_new_files; fi
  for list in new wanted; do
    if [ -s "$scratch/$list" ]; then cat "$scratch/$list" >> "$scratch/files"; fi
  done
  measure
}

# Tells files that were only touched from changed ones.
refresh_index() {
  git update-index -q --ignore-submodules --refresh
}

measure() {
  too_large= new_rules= sum=0
  [ -s "$scratch/files" ] || return 0

  format=(-c %s)
  [[ $OSTYPE == linux* ]] || stat -c %s . > /dev/null 2>&1 || format=(-f %z)
  xargs -0 stat "\${format[@]}" < "$scratch/files" > "$scratch/sizes"

  while IFS= read -r -d '' path && read -r size <&3; do
    printf '%s %s\\0' "$size" "\${path#./}"
    if ((size > ${MAX_FILE_MB * MB} || (sum += size) > ${MAX_STEP_MB * MB})); then too_large=yes; fi
    if [[ $path == *.gitignore* ]]; then new_rules=yes; fi
  done < "$scratch/files" 3< "$scratch/sizes" > "$scratch/size"
}

record() {
  [ -n "$INDEXED" ] || reset_index
  sort_submodules
  refuse_any submodule

  [ \${#paths[@]} -gt 0 ] || return 0
  widen_to_nested_repositories
  scan

  # A touched file is otherwise harmless: recording it again changes nothing.
  if $everything && [ -n "$too_large$new_rules" ]; then
    refresh_index
    scan
  fi

  if $everything && [ -n "$new_rules" ]; then
    drop_newly_ignored_files
    sort_submodules
    scan
  fi

  refuse_any special
  refuse_any nested
  [ -z "$too_large" ] || refuse_any size
  [ -s "$scratch/files" ] || return 0
  drop_unchanged_files
  git -c core.protectHFS=true -c core.safecrlf=false update-index -z --add --replace --stdin \\
    < "$scratch/files"
}

# Looking for named pipes costs half as much as git's own walk, so it waits until git seems stuck.
report_pipes() {
  sleep 1
  find_blocking_pipes -print0 > "$scratch/pipe"
  if [ -s "$scratch/pipe" ]; then kill -USR1 $$; fi
}

# In the background, since only "wait" yields to a trap. What still runs ends with this script.
trap 'refuse_any pipe' USR1
{ record; git write-tree > "$scratch/tree"; } & recording=$!
report_pipes > /dev/null 2>&1 &
wait "$recording"
trap '' USR1

read -r tree < "$scratch/tree"
echo "$tree"

if [ "$tree" != "$PREVIOUS" ]; then
  printf '%s\\n^%s\\n' "$tree" "$PREVIOUS" | git pack-objects --quiet --threads=1 --revs --stdout
fi
`;
