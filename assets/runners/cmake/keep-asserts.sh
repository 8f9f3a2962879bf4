# Runs a compiler. $1 is the repository's root, and the last argument is the source file.
# NDEBUG empties assert(), so a test that relies on it would pass whatever the code does.
root=$1
shift
source=${!#}
path=${source#"$root"/}
for_tests='(^|[/_.-])(unit_?)?([Tt]est(s|ing)?|specs?)[/_.0-9A-Z-]|[a-z]Tests?[/.]'

if [[ $* == *NDEBUG* && $path != /* && $path =~ $for_tests ]] &&
  grep -qsE '(^|[^[:alnum:]_])assert *\(' "$source" "${source%/*}"/*.{h,hh,hpp}; then
  exec "$@" -UNDEBUG
fi
exec "$@"
