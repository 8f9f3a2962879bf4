import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { children, rootOnPath, textOf } from "../../sandbox/operator-files.js";
import { type Refusable, type Runtime, sdkmanFolder, versionOrLine } from "../shared/tool.js";

export const JAVA: Runtime = {
  name: "java",
  program: "javac",
  mark: "release",
  asdfFolder: "java",

  defaultRoots: (env) => [...(env.JAVA_HOME ? [env.JAVA_HOME] : []), ...rootOnPath("javac", env)],
  managerFolders: (env) => ["/usr/lib/jvm", sdkmanFolder("java", env)],
  versionAt: async (root) =>
    /^JAVA_VERSION="(?:1\.)?(.+)"/m.exec(textOf(join(root, "release")))?.[1] ?? "",
  systemVersion: async () => "",

  parts: ["."],
  rootVariables: ["JAVA_HOME"],

  title: "Java",
  example: "21",
  versionFiles: [".java-version"],
  asdfPlugin: "java",
  rangesFor(text) {
    // Java 8 is also called 1.8.
    const [version = ""] = versionOrLine(text, 1);
    return versionOrLine(version.replace(/^1\./, ""), 1);
  },
};

export const MAVEN: Refusable = {
  name: "maven",
  program: "mvn",
  mark: "boot",
  asdfFolder: "maven",

  defaultRoots: (env) => rootOnPath("mvn", env),
  managerFolders: (env) => [sdkmanFolder("maven", env)],
  versionAt: async (root) => mavenVersionIn(join(root, "lib")),
  systemVersion: async () => "",

  parts: ["bin", "boot", "lib", "conf/logging"],
  rootVariables: [],

  refusal:
    /(?:Detected Maven Version: \S+ is not in the allowed range|requires Maven version) (\S*[\d)\]])/,
};

/** Debian's jar is a link named `3.x`, and the version is in a name beside what it leads to. */
function mavenVersionIn(lib: string): string {
  const jar = children(lib).find((path) => /maven-core-[^/]+$/.test(path) && existsSync(path));
  const names = jar ? [jar, ...children(dirname(realpathSync(jar)))] : [];

  return /\/maven\d?-core-(\d+\.\d[^/]*)\.jar$/m.exec(names.join("\n"))?.[1] ?? "";
}
