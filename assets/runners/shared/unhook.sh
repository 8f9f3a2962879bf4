# Takes Forge out of the environment, for a runner that needs no hook.
for forge_name in PATH PYTHONPATH; do
  forge_kept=
  IFS=: read -ra forge_entries <<< "${!forge_name}"
  for forge_entry in "${forge_entries[@]}"; do
    [[ $forge_entry == "$forge_hooks"/* ]] || forge_kept+=:$forge_entry
  done
  if [[ $forge_kept ]]; then export "$forge_name=${forge_kept#:}"; else unset "$forge_name"; fi
done

forge_option="--require \"$forge_hooks/node/preload.cjs\""
NODE_OPTIONS=${NODE_OPTIONS/"$forge_option"/}
NODE_OPTIONS=${NODE_OPTIONS# }
[[ $NODE_OPTIONS ]] || unset NODE_OPTIONS
