[[ $PYTHONPATH: == "$forge_hooks/python:"* ]] ||
  export PYTHONPATH="$forge_hooks/python${PYTHONPATH:+:$PYTHONPATH}"
