# Only `go test` is asked for JSON: in GOFLAGS, it would change `go vet` and `go list` too.
if [[ $1 == test || ($1 == -C && $3 == test) ]] && type -P node > /dev/null; then
  exec node "$forge_hooks/go/go-test.cjs" "$forge_program" "$@"
fi

# Whatever else Go starts may call it again, and a version manager's shim must not find this one.
[[ $1 == run || $1 == tool ]] || PATH=$forge_path
