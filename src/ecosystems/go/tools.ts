import { join } from "node:path";
import { homeOf, rootOnPath, textOf } from "../../sandbox/operator-files.js";
import { type Runtime, versionOrLine } from "../shared/tool.js";

export const GO: Runtime = {
  name: "go",
  program: "go",
  mark: "VERSION",
  asdfFolder: "go",

  defaultRoots: (env) => rootOnPath("go", env),
  managerFolders: (env) => [join(homeOf(env), "sdk"), "/usr/local"],
  versionAt: async (root) => textOf(join(root, "VERSION")),
  systemVersion: async () => "",

  parts: ["."],
  rootVariables: [],

  title: "Go",
  example: "1.24",
  versionFiles: [".go-version"],
  asdfPlugin: "golang",
  rangesFor: (version) => versionOrLine(version, 2),
};
