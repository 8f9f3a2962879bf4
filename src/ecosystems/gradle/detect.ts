import { posix } from "node:path";
import { JAVA } from "../java/tools.js";
import {
  type CiReader,
  left,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";
import {
  isWithin,
  NOTHING,
  type Package,
  quote,
  type Requirement,
  when,
} from "../shared/package.js";
import { foldersWith, type Tree } from "../shared/tree.js";
import { requirement } from "../shared/versions.js";
import { GRADLE } from "./tools.js";

const SCRIPTS = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

const START = "gradle --no-daemon --console=plain";
const FETCH = `${START} -Dorg.gradle.configuration-cache=false forgeFetch`;

/** Tests that Gradle takes for up to date do not run, and write no report. */
const TEST = `${START} --offline --no-build-cache --continue cleanTest test`;

const TEST_CLASS = /^(?:(.+)\/)?src\/test\/.*\/(Test\w*|\w*(?:Tests?|Spec))\.(?:java|kt|groovy)$/;
const TOOLCHAIN = /(?:jvmToolchain|toolchain\b[^}]{0,80}JavaLanguageVersion\.of)\((\d+)\)/;
const ANDROID = /com\.android\.|\bplugins\.android/;

const ci: CiReader = { ...READS_NOTHING, read, installerVariables: [/^GRADLE_\w+=/] };

/** A build is checked from its top, and by Maven if it has a pom too. Android's needs an SDK. */
export async function detectGradle(tree: Tree): Promise<Package[]> {
  const folders = foldersWith(tree, ...SCRIPTS);
  const roots = folders.filter((dir) => !folders.some((it) => it !== dir && isWithin(it, dir)));
  const packages: Package[] = [];

  for (const dir of roots.filter((it) => !tree.has(it, "pom.xml"))) {
    const scripts = (await Promise.all(SCRIPTS.map((name) => tree.text(dir, name)))).join("\n");
    if (ANDROID.test(scripts)) continue;

    packages.push({
      ...NOTHING,
      ecosystem: "gradle",
      dir,
      installer: "gradle",
      needs: [
        await requirement(tree, dir, JAVA),
        ...compilerOf(scripts),
        await requirement(tree, dir, GRADLE, await wrappedVersion(tree, dir)),
      ],
      install: [FETCH],
      checks: [TEST],
      ci,
      focus,
    });
  }
  return packages;
}

/** The wrapper would download a toolchain, so it only says which of the operator's is best. */
async function wrappedVersion(tree: Tree, dir: string): Promise<Requirement> {
  const path = posix.join(dir, "gradle/wrapper/gradle-wrapper.properties");
  const version = /^distributionUrl.*gradle-(\d+(?:\.\d+)+)/m.exec(await tree.text(path))?.[1];
  // Debian's is from 2017, and would otherwise be the default.
  if (!version) return { tool: "gradle", ranges: [">=7", "*"] };

  // Each major version drops what the one before deprecated, so the nearest is tried first.
  const major = Number.parseInt(version, 10);
  const ranges = [version, `^${version}`, `${major}`, `${major + 1}`, `>${major}`];
  return { tool: "gradle", ranges, asked: `${version} (${path})` };
}

/**
 * Gradle finds the system's JDKs itself, and the one that it runs on. An old one is left to that
 * search, since Gradle and its plugins may not start on it.
 */
function compilerOf(scripts: string): Requirement[] {
  const version = Number(TOOLCHAIN.exec(scripts)?.[1]);
  return version >= 17 ? [{ tool: "java", ranges: [`${version}`], preferred: true }] : [];
}

/** One command for each module, since a filter fails in a module where it matches nothing. */
function focus(paths: readonly string[]): string[] {
  const classes = paths.map((path) => TEST_CLASS.exec(path)).filter((it) => it !== null);

  return [...new Set(classes.map(([, module]) => module))].map((module) => {
    const own = classes.filter((it) => it[1] === module).map((it) => `--tests '*${it[2]}'`);
    return [TEST, ...own, ...when(module, `-p ${quote(`./${module}`)}`)].join(" ");
  });
}

function read([program = "", ...args]: readonly string[]): Reading | undefined {
  if (!/^(?:gradle|\.\/gradlew)$/.test(program)) return undefined;

  const tasks = args.filter((it, at) => !it.startsWith("-") && args[at - 1] !== "-x");
  const has = (pattern: RegExp): boolean => tasks.some((it) => pattern.test(it));

  if (has(/publish|release|deploy/i)) return left("publishes");
  if (has(/(?:^|:)(?:test|check|build)$/)) return { kind: "check", suite: TESTS };
  // A plugin's task fetches its own tools as it runs.
  return has(/^(?!(?:clean|assemble|jar|classes|javaToolchains)$)/) ? left("network") : PREPARATION;
}
