// Functions of the snapshot script, for the cases in which a plain `git add` would do harm.

/**
 * A blob that was committed before its attributes, such as one with CRLF under `text`, looks changed
 * to git whenever it looks at all. It is recorded anew only if it differs from what a checkout gives.
 */
export const DROP_UNCHANGED_FILES = `
drop_unchanged_files() {
  git check-attr -z --stdin text eol crlf ident working-tree-encoding < "$scratch/files" \\
    > "$scratch/attributes"
  converted=
  while IFS= read -r -d '' _ && read -r -d '' _ && read -r -d '' value; do
    if [ "$value" != unspecified ] && [ "$value" != unset ]; then converted=yes; break; fi
  done < "$scratch/attributes"
  [ -n "$converted" ] || return 0

  # It names, and fails for, each file that is new.
  git checkout-index -q -z --stdin --prefix="$scratch/was/" < "$scratch/files" 2> /dev/null || true

  while IFS= read -r -d '' path; do
    was=$scratch/was/$path
    if [ -L "$path" ] || [ -L "$was" ] || [ ! -f "$was" ] || [ ! -r "$path" ] ||
      { [ -x "$path" ] && [ ! -x "$was" ]; } || { [ ! -x "$path" ] && [ -x "$was" ]; }
    then printf '%s\\0' "$path" >&3
    else printf '%s\\0' "$path"; printf '%s\\0' "$was" >&4
    fi
  done < "$scratch/files" > "$scratch/doubtful" 3> "$scratch/changed" 4> "$scratch/originals"

  xargs -0 git hash-object --no-filters -- < "$scratch/doubtful" > "$scratch/now"
  xargs -0 git hash-object --no-filters -- < "$scratch/originals" > "$scratch/before"
  while IFS= read -r -d '' path && read -r now <&3 && read -r before <&4; do
    if [ "$now" != "$before" ]; then printf '%s\\0' "$path"; fi
  done < "$scratch/doubtful" 3< "$scratch/now" 4< "$scratch/before" >> "$scratch/changed"

  mv "$scratch/changed" "$scratch/files"
}
`;

/**
 * A submodule goes when `.gitmodules` stops listing it, as after `git rm`. One that was never listed
 * goes with its folder. One that stays must not be changed.
 */
export const SORT_SUBMODULES = `
list_submodules() {
  { git config -z "$@" --get-regexp '^submodule\\..*\\.path$' 2> /dev/null || true; } | tr '\\000' '\\n'
}

# A new file counts only if it is asked for by name: builds leave theirs behind.
is_as_filled() (
  export GIT_INDEX_FILE=$(index_of_submodule "$1") GIT_WORK_TREE=$GIT_WORK_TREE/$1
  [ -f "$GIT_INDEX_FILE" ] && cd "$GIT_WORK_TREE" || exit 1
  git update-index -q --ignore-submodules --refresh
  git diff-files --quiet --ignore-submodules=all || exit 1

  for asked in "\${paths[@]}"; do
    [[ $asked != "$1"/* || -z $(git ls-files --others -- "\${asked#"$1"/}") ]] || exit 1
  done
)

sort_submodules() {
  [ \${#submodules[@]} -gt 0 ] || return 0

  newline=$'\\n' listed=
  if [ -f .gitmodules ]; then
    git config --file .gitmodules --list > /dev/null
    listed=$(list_submodules --file .gitmodules)$newline
  fi
  was_listed=$(list_submodules --blob "$CURRENT:.gitmodules")$newline

  for path in "\${submodules[@]}"; do
    entry=$newline$path$newline
    if [[ $listed != *"$entry"* ]] && [[ $was_listed == *"$entry"* || ! -d $path ]]; then
      git update-index --force-remove -- "$path"
    elif [ -d "$path" ] && [ -n "$(ls -A "./$path")" ] && ! is_as_filled "$path"; then
      printf '%s\\0' "$path"
    fi
  done > "$scratch/submodule"
}
`;

/** The files that count although an ignore rule covers them, or set-up made their folder. */
export const LIST_WANTED_FILES = `
list_wanted_files() {
  wanted=()
  for path in "\${forced[@]}"; do
    if [ -f "$path" ] || [ -L "$path" ]; then wanted+=("$path"); fi
  done
  [ \${#wanted[@]} -gt 0 ] || return 0

  git ls-files -z --others --ignored --exclude-standard "\${excludes[@]}" -- "\${wanted[@]}" |
    while IFS= read -r -d '' path; do
      if [[ $path != */ ]]; then printf './%s\\0' "$path"; fi
    done > "$scratch/wanted"
}
`;
