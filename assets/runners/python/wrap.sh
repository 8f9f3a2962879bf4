. "$forge_hooks/python/start.sh"

# A version manager's shim looks for the next Python on the PATH, and must not find this one again.
PATH=$forge_path
