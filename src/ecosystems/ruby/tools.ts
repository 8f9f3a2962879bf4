import { join } from "node:path";
import { askSystemVersion, askVersion, homeOf, rootOnPath } from "../../sandbox/operator-files.js";
import { type Runtime, versionOrLine } from "../shared/tool.js";

export const RUBY: Runtime = {
  name: "ruby",
  program: "ruby",
  mark: "lib/ruby",
  asdfFolder: "ruby",

  defaultRoots: (env) => rootOnPath("ruby", env),
  managerFolders: (env) => [
    join(env.RBENV_ROOT ?? join(homeOf(env), ".rbenv"), "versions"),
    join(homeOf(env), ".rubies"),
  ],
  versionAt: (root) => askVersion(join(root, "bin/ruby")),
  systemVersion: () => askSystemVersion("ruby"),

  parts: ["bin", "lib", "include"],
  rootVariables: [],

  title: "Ruby",
  example: "3.3",
  versionFiles: [".ruby-version"],
  asdfPlugin: "ruby",
  rangesFor: (version) => versionOrLine(version, 2),
};
