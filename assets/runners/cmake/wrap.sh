. "$forge_hooks/shared/unhook.sh"

# The report's path is from the build folder. These options run no tests, or name a report already.
if [[ ! " $* " =~ \ (-N|--show-only[^ ]*|--version|--help[^ ]*|--build-and-test|--output-junit)\  ]]; then
  : 2> /dev/null > "$forge_hooks/reports/ctest.ran"
  set -- --output-junit "Testing/forge-$$.xml" "$@"
fi
