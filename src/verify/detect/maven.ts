import { posix } from "node:path";
import { isWithin, NOTHING, type Package, when } from "./package.js";
import { foldersWith, type Tree } from "./tree.js";
import { inRange, requirement } from "./versions.js";

/** Surefire fetches its provider only when it runs tests, so nothing short of that is enough. */
const FETCH =
  "mvn -B -q test -Dmaven.test.failure.ignore -Dmaven.compiler.failOnError=false " +
  "-Dmaven.test.redirectTestOutputToFile";

/** The plain format names each test. */
const TEST = "mvn -B -o test --fail-at-end -Dsurefire.reportFormat=plain -Dsurefire.useFile=false";

const RELEASE = /<(?:maven\.compiler\.(?:release|source)|java\.version)>(?:1\.)?(\d+)</;
const TEST_CLASS = /(?:^|\/)src\/test\/.*\/(?:Test\w*|\w*(?:Tests?|TestCase))\.(?:java|kt)$/;

/** Modules below a pom are checked from there, since they find each other only in one reactor. */
export async function detectMaven(tree: Tree): Promise<Package[]> {
  const packages: Package[] = [];

  for (const dir of foldersWith(tree, "pom.xml")) {
    if (packages.some((it) => isWithin(it.dir, dir))) continue;

    const release = RELEASE.exec(await tree.text(dir, "pom.xml"))?.[1];
    packages.push({
      ...NOTHING,
      ecosystem: "java",
      dir,
      installer: "maven",
      needs: [
        await requirement(tree, dir, "java", inRange("java", `>=${release}`, "pom.xml")),
        { tool: "maven", ranges: [] },
      ],
      // Classes left behind would be copied into every checkout, whatever its source says.
      install: [FETCH, "mvn -B -q clean"],
      checks: [TEST],
      focus,
    });
  }
  return packages;
}

function focus(paths: readonly string[]): string[] {
  const classes = paths.filter((path) => TEST_CLASS.test(path)).map((it) => posix.parse(it).name);
  const options = "-Dsurefire.failIfNoSpecifiedTests=false -Djacoco.skip";
  return when(classes.length > 0, `${TEST} ${options} -Dtest=${classes.join(",")}`);
}
