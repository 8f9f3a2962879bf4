import { join } from "node:path";
import { askVersion, homeOf } from "../../sandbox/operator-files.js";
import { type Runtime, versionOrLine } from "../shared/tool.js";

export const NODE: Runtime = {
  name: "node",
  program: "node",
  mark: "include/node",
  asdfFolder: "nodejs",

  // Forge's own Node is the default one.
  defaultRoots: () => [],
  managerFolders: (env) => [join(env.NVM_DIR ?? join(homeOf(env), ".nvm"), "versions/node")],
  versionAt: (root) => askVersion(join(root, "bin/node")),
  systemVersion: async () => process.versions.node,

  parts: ["bin", "lib", "include"],
  rootVariables: ["npm_config_nodedir"],

  title: "Node",
  example: "22",
  versionFiles: [".nvmrc", ".node-version"],
  asdfPlugin: "nodejs",
  rangesFor: (version) => versionOrLine(version, 1),
};
