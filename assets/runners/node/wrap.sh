# Under the permission model, Node may not read the hook, and would not start.
if [[ " $* $NODE_OPTIONS " =~ \ --(experimental-)?permission\  ]]; then
  . "$forge_hooks/shared/unhook.sh"
else
  . "$forge_hooks/node/start.sh"
fi
