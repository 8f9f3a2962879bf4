// Gradle builds Java and its kin, so the language's parts and the JDK are the Java ecosystem's.
import { defineEcosystem } from "../shared/define.js";
import type { Ecosystem } from "../shared/ecosystem.js";
import { detectGradle } from "./detect.js";
import { gradleParser } from "./gradle-test.js";
import { gradleRegistry } from "./registry.js";
import { GRADLE } from "./tools.js";

const NO_FETCH =
  "Gradle runs the build's scripts in order to fetch, so only the artifacts that set-up " +
  "fetched are available.";

export const gradle: Ecosystem = defineEcosystem({
  name: "gradle",
  detect: detectGradle,
  dependencies: {
    manifests: [/\.gradle(?:\.kts)?$/, /(?:^|\/)gradle(?:\.properties|\/[\w-]+\.versions\.toml)$/],
    lockfiles: ["gradle.lockfile"],
    isReadByCompiler: true,
    update: () => ({ kind: "refused", reason: NO_FETCH, stale: false }),
  },
  commandLines: {
    runners: [/^gradle /],
    redirectingVariables: [/^(?:ORG_)?GRADLE_\w+=/],
    codeLines: [/^gradle (?:\S+ )*(?:-[Ibcg]|--(?:init-script|build-file|settings-file))/],
  },
  output: {
    parsers: { runners: [gradleParser] },
    dialect: { libraryFrames: [/^\s*at (?:worker\.)?org\.gradle\./] },
    phrases: {
      wrongVersion: [
        /^> Could not (?:[gs]et unknown property|find method) /m,
        /Minimum supported Gradle version|requires (?:at least )?Gradle \d/,
      ],
    },
  },
  reporting: {
    hooks: { folder: "gradle", wrapped: ["gradle"] },
    written: [{ runner: "gradle", globs: ["**/test-results/**/TEST-*.xml"] }],
  },

  tools: [GRADLE],
  registry: gradleRegistry,
  home: {
    // Java takes the home directory from /etc/passwd.
    env: (home) => ({ GRADLE_USER_HOME: `${home}/.gradle` }),
    leftBehind: [".gradle/daemon"],
  },
});
