import type { CommandLines } from "../shared/command-lines.js";

export const commandLines: CommandLines = {
  runners: [/^(?:mvn|\.\/mvnw) /],
  launchers: [],
  toolFolders: [],
  testScripts: [],
  preparations: [],

  redirectingVariables: [/^(?:MAVEN_\w+|\w*JAVA_\w*OPTIONS)=/i],
  codeArguments: [/^-Djvm=/, /^exec:/],
  codeLines: [],

  proofVariables: [],
  definingFiles: [{ path: "mvnw", commands: /mvnw/ }],
  scripts: [],
};
