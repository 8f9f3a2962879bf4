# Cargo's results are read from its text, so its tests need not meet the other runners' hooks.
. "$forge_hooks/shared/unhook.sh"
