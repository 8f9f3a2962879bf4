# Bun's results are read from its text, so its tests need not meet the other runners' hooks.
if [[ $1 == test ]]; then . "$forge_hooks/shared/unhook.sh"; fi
