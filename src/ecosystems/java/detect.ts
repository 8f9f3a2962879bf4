import { posix } from "node:path";
import { isWithin, NOTHING, type Package, when } from "../shared/package.js";
import { foldersWith, type Tree } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { javaCi } from "./ci.js";
import { releaseOf } from "./release.js";
import { JAVA } from "./tools.js";

/** Surefire fetches its provider only when it runs tests, so nothing short of that is enough. */
const FETCH =
  "mvn -B -q test -Dmaven.test.failure.ignore -Dmaven.compiler.failOnError=false " +
  "-Dmaven.test.redirectTestOutputToFile";

/** The plain format names each test. */
const TEST = "mvn -B -o test --fail-at-end -Dsurefire.reportFormat=plain -Dsurefire.useFile=false";

const TEST_CLASS = /(?:^|\/)src\/test\/.*\/(?:Test\w*|\w*(?:Tests?|TestCase))\.(?:java|kt)$/;

/** Modules below a pom are checked from there, since they find each other only in one reactor. */
export async function detectMaven(tree: Tree): Promise<Package[]> {
  const packages: Package[] = [];

  for (const dir of foldersWith(tree, "pom.xml")) {
    if (packages.some((it) => isWithin(it.dir, dir))) continue;

    const pom = await tree.text(dir, "pom.xml");
    const release = releaseOf(pom);
    packages.push({
      ...NOTHING,
      ecosystem: "java",
      dir,
      installer: "maven",
      needs: [
        await requirement(tree, dir, JAVA, inRange("java", `>=${release}`, "pom.xml")),
        // A parent pom, which only Maven can read, often refuses an older one.
        { tool: "maven", ranges: ["^3.9"], preferred: true },
      ],
      // Classes left behind would be copied into every checkout, whatever its source says.
      install: [FETCH, "mvn -B -q clean"],
      checks: [TEST],
      ci: javaCi(pom),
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
