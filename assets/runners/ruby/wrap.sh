# RUBYOPT cannot hold a path with a space. The output is read then.
forge_option=-r$forge_hooks/ruby/hook.rb
[[ $RUBYOPT == *"$forge_option"* || $forge_option == *[[:space:]]* ]] ||
  export RUBYOPT="$forge_option${RUBYOPT:+ $RUBYOPT}"

# A version manager's shim looks for the next Ruby on the PATH, and must not find this one again.
PATH=$forge_path
