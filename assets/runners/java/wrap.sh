# A quiet Maven prints nothing, so this is how Forge learns to look for its reports.
: 2> /dev/null > "$forge_hooks/reports/maven.ran"
. "$forge_hooks/shared/unhook.sh"
