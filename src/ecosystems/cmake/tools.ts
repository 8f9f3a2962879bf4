import { join } from "node:path";
import { askSystemVersion, askVersion } from "../../sandbox/operator-files.js";
import type { Tool } from "../../sandbox/tooling.js";

export const CMAKE: Tool = {
  name: "cmake",
  program: "cmake",
  mark: "bin/ctest",
  asdfFolder: "cmake",

  // The one on the operator's PATH may be a shim, or share its folder with much else.
  defaultRoots: () => [],
  managerFolders: () => [],
  versionAt: (root) => askVersion(join(root, "bin/cmake")),
  systemVersion: () => askSystemVersion("cmake"),

  parts: ["bin", "lib", "share"],
  rootVariables: [],
};
