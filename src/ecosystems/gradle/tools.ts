import { join } from "node:path";
import { children, rootOnPath } from "../../sandbox/operator-files.js";
import { type Runtime, sdkmanFolder, versionOrLine } from "../shared/tool.js";

export const GRADLE: Runtime = {
  name: "gradle",
  program: "gradle",
  mark: "lib/plugins",
  asdfFolder: "gradle",

  defaultRoots: (env) => rootOnPath("gradle", env),
  managerFolders: (env) => [sdkmanFolder("gradle", env)],
  versionAt: async (root) =>
    /gradle-launcher-(\d[\d.]*)/.exec(children(join(root, "lib")).join(""))?.[1] ?? "",
  systemVersion: async () => "",

  // Not init.d, whose scripts may hold the operator's logins.
  parts: ["bin", "lib"],
  rootVariables: [],

  title: "Gradle",
  example: "8",
  versionFiles: [],
  asdfPlugin: "gradle",
  rangesFor: (version) => versionOrLine(version, 1),
};
