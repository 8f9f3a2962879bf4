import type { CommandLines } from "../shared/command-lines.js";

export const commandLines: CommandLines = {
  runners: [/^cargo (?:\+\S+ )?test(?: |$)/],
  launchers: [],
  toolFolders: [],
  testScripts: [],
  preparations: [],

  redirectingVariables: [/^(?:RUSTC\w*|CARGO_\w+)=/i],
  codeArguments: [/\.runner\s*=/],
  codeLines: [],

  proofVariables: [],
  definingFiles: [],
  scripts: [],
};
