# Runs in a command's own shell, just before it. $forge_hooks is the folder to fill, $2 lists the
# wrappers, and each further pair of arguments is a file's path and its text.
forge_install() {
  local wrappers=($2) folders=(reports shared) made=() wrapper text start
  shift 2

  for wrapper in "${wrappers[@]}"; do folders+=("${wrapper%/*}"); done
  mkdir -p "${folders[@]/#/$forge_hooks/}" || return

  while (($#)); do
    printf %s "$2" > "$forge_hooks/$1" || return
    [[ $1 == shared/wrapper.sh ]] && text=$2
    shift 2
  done

  # A program that is missing must still be seen to be.
  for wrapper in "${wrappers[@]}"; do
    type -P "${wrapper##*/}" > /dev/null || continue
    printf %s "$text" > "$forge_hooks/$wrapper" || return
    made+=("$forge_hooks/$wrapper")
  done
  ((${#made[@]} == 0)) || chmod +x "${made[@]}" || return

  for wrapper in "${made[@]}"; do
    [[ :$PATH: == *":${wrapper%/*}:"* ]] || PATH=${wrapper%/*}:$PATH
  done
  for start in "$forge_hooks"/*/start.sh; do . "$start"; done

  # A report that is older than this file is stale.
  : > "$forge_hooks/reports/start"
}

forge_install "$@"
unset -f forge_install
set --
