import type { CommandLines } from "../shared/command-lines.js";

export const commandLines: CommandLines = {
  runners: [
    /^(?:pytest|py\.test)(?: |$)/,
    /^python[\d.]* (?:-[BIu] )*-m (?:pytest|unittest)(?: |$)/,
  ],
  launchers: [
    /^(?:uv|poetry) run(?: (?:--|--no-install|--no|--offline|--no-sync|--frozen|--locked))* /,
  ],
  toolFolders: [/^(?:\.\.?\/)*\.?venv\/bin\//],
  testScripts: [],
  preparations: [/^(?:source|\.) \.?venv\/bin\/activate$/],

  redirectingVariables: [/^PYTEST_\w+=/i],
  codeArguments: [],
  codeLines: [],

  // Python's cache misses an edit within the same second.
  proofVariables: ["PYTHONDONTWRITEBYTECODE=1"],
  definingFiles: [],
  scripts: [],
};
