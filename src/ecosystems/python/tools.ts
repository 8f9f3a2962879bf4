import { join } from "node:path";
import {
  askSystemVersion,
  askVersion,
  dataHome,
  homeOf,
  textOf,
} from "../../sandbox/operator-files.js";
import { type Runtime, versionOrLine } from "../shared/tool.js";

export const PYTHON: Runtime = {
  name: "python",
  program: "python3",
  mark: "lib",
  asdfFolder: "python",

  defaultRoots(env) {
    const [name] = textOf(join(pyenvRoot(env), "version"))
      .trim()
      .split("\n");
    return name ? [join(pyenvRoot(env), "versions", name)] : [];
  },
  managerFolders: (env) => [join(pyenvRoot(env), "versions"), join(dataHome(env), "uv/python")],
  versionAt: (root) => askVersion(join(root, "bin/python3")),
  systemVersion: () => askSystemVersion("python3"),

  parts: ["bin", "lib", "lib64", "include"],
  rootVariables: [],

  title: "Python",
  example: "3.12",
  versionFiles: [".python-version"],
  asdfPlugin: "python",
  rangesFor: (version) => versionOrLine(version, 2),
};

function pyenvRoot(env: NodeJS.ProcessEnv): string {
  return env.PYENV_ROOT ?? join(homeOf(env), ".pyenv");
}
