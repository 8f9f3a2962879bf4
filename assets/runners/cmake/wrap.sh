. "$forge_hooks/shared/unhook.sh"

if [[ ${0##*/} == cmake ]]; then
  # The build folder remembers the launcher, which must therefore outlast this command's hooks.
  forge_launcher=$HOME/.cmake-keep-asserts

  if cp "$forge_hooks/cmake/keep-asserts.sh" "$forge_launcher.$$" 2> /dev/null; then
    mv "$forge_launcher.$$" "$forge_launcher"
    forge_root=$(git rev-parse --show-toplevel 2> /dev/null || pwd)

    for forge_name in CMAKE_{C,CXX}_COMPILER_LAUNCHER; do
      export "$forge_name=/bin/bash;$forge_launcher;$forge_root${!forge_name:+;${!forge_name}}"
    done
  fi

# The report's path is from the build folder. These options run no tests, or name a report already.
elif [[ ! " $* " =~ \ (-N|--show-only[^ ]*|--version|--help[^ ]*|--build-and-test|--output-junit)\  ]]; then
  : 2> /dev/null > "$forge_hooks/reports/ctest.ran"
  set -- --output-junit "Testing/forge-$$.xml" "$@"
fi
