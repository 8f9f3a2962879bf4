import { join } from "node:path";
import {
  askSystemVersion,
  askVersion,
  homeOf,
  rootOnPath,
  textOf,
} from "../../sandbox/operator-files.js";
import { type Runtime, versionOrLine } from "../shared/tool.js";

export const RUST: Runtime = {
  name: "rust",
  program: "rustc",
  mark: "lib/rustlib",
  asdfFolder: "rust",

  defaultRoots(env) {
    const settings = textOf(join(rustupHome(env), "settings.toml"));
    const name = /^default_toolchain = "(.+)"/m.exec(settings)?.[1];
    return name ? [join(rustupHome(env), "toolchains", name)] : rootOnPath("rustc", env);
  },
  managerFolders: (env) => [join(rustupHome(env), "toolchains")],
  versionAt: (root) => askVersion(join(root, "bin/rustc")),
  systemVersion: () => askSystemVersion("rustc"),

  parts: ["."],
  rootVariables: [],

  title: "Rust",
  example: "1.85",
  versionFiles: ["rust-toolchain.toml", "rust-toolchain"],
  asdfPlugin: "rust",
  rangesFor(version) {
    const channel = /^(?:nightly|beta)/.exec(version)?.[0];
    return channel ? [channel] : versionOrLine(version, 2);
  },
};

function rustupHome(env: NodeJS.ProcessEnv): string {
  return env.RUSTUP_HOME ?? join(homeOf(env), ".rustup");
}
