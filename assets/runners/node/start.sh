forge_option="--require \"$forge_hooks/node/preload.cjs\""
[[ $NODE_OPTIONS == *"$forge_option"* ]] ||
  export NODE_OPTIONS="$forge_option${NODE_OPTIONS:+ $NODE_OPTIONS}"
