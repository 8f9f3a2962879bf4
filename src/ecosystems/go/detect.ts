import { posix } from "node:path";
import { NOTHING, type Package, pathArguments, when } from "../shared/package.js";
import { foldersWith, type Tree } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { goCi } from "./ci.js";
import { GO } from "./tools.js";

/** Without -count, Go would answer from its cache of test results. */
const TEST = "go test -v -count=1";

/** Fills the build cache, which is keyed by content and so is never stale. It runs no test. */
const WARM_UP = "go test -exec true ./... > /dev/null 2>&1 || true";

export function detectGo(tree: Tree, workflows: string): Promise<Package[]> {
  return Promise.all(
    foldersWith(tree, "go.mod").map(async (dir): Promise<Package> => {
      const manifest = await tree.text(dir, "go.mod");
      const oldest = /^go (\d[\d.]*)/m.exec(manifest)?.[1];

      return {
        ...NOTHING,
        ecosystem: "go",
        dir,
        installer: "go",
        needs: [await requirement(tree, dir, GO, inRange("go", `>=${oldest}`, "go.mod"))],
        install: [...when(!tree.has(dir, "vendor/modules.txt"), "go mod download"), WARM_UP],
        checks: [...when(/\bgo vet\b/.test(workflows), "go vet ./..."), `${TEST} ./...`],
        ci: goCi,
        focus,
      };
    }),
  );
}

/** Go compiles a package's test files together, so the package is the smallest unit. */
function focus(paths: readonly string[]): string[] {
  const folders = paths.filter((path) => path.endsWith("_test.go")).map(posix.dirname);
  const packages = [...new Set(folders)].map((it) => (it === "." ? it : `./${it}`));
  return when(packages.length > 0, `${TEST} ${pathArguments(packages)}`);
}
