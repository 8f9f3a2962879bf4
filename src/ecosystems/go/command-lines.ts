import type { CommandLines } from "../shared/command-lines.js";

export const commandLines: CommandLines = {
  runners: [/^go (?:-C \S+ )?test(?: |$)/],
  launchers: [],
  toolFolders: [],
  testScripts: [],
  preparations: [],

  redirectingVariables: [/^GOFLAGS=/i],
  codeArguments: [/^--?(?:exec|toolexec)(?:=|$)/],
  codeLines: [],

  // Go names passing tests only when asked.
  proofVariables: ['GOFLAGS="$GOFLAGS -v"'],
  definingFiles: [],
  scripts: [],
};
