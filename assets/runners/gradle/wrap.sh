# A quiet Gradle prints nothing, so this is how Forge learns to look for its reports.
: 2> /dev/null > "$forge_hooks/reports/gradle.ran"
. "$forge_hooks/shared/unhook.sh"
