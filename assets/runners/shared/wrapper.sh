#!/bin/bash
# Stands on the PATH, as HOOKS/ECOSYSTEM/bin/PROGRAM, ahead of the program of the same name. So a
# hook gets in even where the project's command sets the hook's variable to a value of its own.
forge_bin=${0%/*}
forge_hooks=${forge_bin%/*/*}

forge_path=:$PATH:
while [[ $forge_path == *":$forge_bin:"* ]]; do forge_path=${forge_path/":$forge_bin:"/:}; done
forge_path=${forge_path#:}
forge_path=${forge_path%:}

forge_program=$(PATH=$forge_path type -P "${0##*/}") || {
  echo "${0##*/}: command not found" >&2
  exit 127
}

. "${forge_bin%/*}/wrap.sh"
exec "$forge_program" "$@"
