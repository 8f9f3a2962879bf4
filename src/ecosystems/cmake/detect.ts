import { posix } from "node:path";
import { type CiReader, PREPARATION, READS_NOTHING, type Reading, TESTS } from "../shared/ci.js";
import { isWithin, NOTHING, type Package, quote, when } from "../shared/package.js";
import { foldersWith, type Tree } from "../shared/tree.js";
import { inRange } from "../shared/versions.js";

/** Not `build`, which some projects track, or use for something else. */
const FOLDER = ".cmake-build";
const TEST = `ctest --test-dir ${FOLDER} --output-on-failure --no-tests=error`;

const HAS_TESTS = /^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const OLDEST = /cmake_minimum_required\s*\(\s*VERSION\s+(\d+\.\d+)/i;
const OPTION = /^\s*(?:cmake_dependent_)?option\s*\(\s*(\w+)/gim;
const TURNS_ON_TESTS = /^(?:[a-z\d]+_)?(?:(?:build|enable|with)_?)?(?:unit_?)?test(?:s|ing)?$/i;

/** Variables of the tools that build an extension for Python or Node, and configure it themselves. */
const FOR_ANOTHER_BUILD = /\$\{(?:SKBUILD|CMAKE_JS)_/;
const TEST_SOURCE = /test.*\.(?:c|cc|cpp|cxx)$/i;

const ci: CiReader = { ...READS_NOTHING, read, installerVariables: [/^(?:CC|CXX|CMAKE_\w+)=/] };

/** The lists below a project's are its parts. */
export async function detectCmake(tree: Tree): Promise<Package[]> {
  const folders = foldersWith(tree, "CMakeLists.txt");
  const roots = folders.filter((dir) => !folders.some((it) => it !== dir && isWithin(it, dir)));
  const packages: Package[] = [];

  for (const dir of roots) {
    // CTest finds tests only if the top list turns them on.
    const lists = await tree.text(dir, "CMakeLists.txt");
    if (HAS_TESTS.test(lists) && !FOR_ANOTHER_BUILD.test(lists))
      packages.push(packageOf(dir, lists));
  }
  return packages;
}

function packageOf(dir: string, lists: string): Package {
  const downloads = `"$HOME"/${quote(posix.join(".cmake-downloads", dir))}`;
  const switches = [...lists.matchAll(OPTION)].flatMap(([, name = ""]) =>
    when(TURNS_ON_TESTS.test(name), `-D${name}=ON`),
  );
  const configure = [`cmake -B ${FOLDER}`, ...new Set(switches)].join(" ");
  const withDownloads = `${configure} -DFETCHCONTENT_BASE_DIR=${downloads}`;

  return {
    ...NOTHING,
    ecosystem: "cmake",
    dir,
    installer: "cmake",
    needs: [
      inRange("cmake", `>=${OLDEST.exec(lists)?.[1]}`, "CMakeLists.txt"),
      inRange("cmake", ">=3.21", "for CTest's reports"),
    ].flatMap((it) => (it ? { ...it, strict: true } : [])),
    // A build folder left behind would be copied into every checkout.
    install: [withDownloads, `rm -rf ${FOLDER}`],
    build: [
      `${withDownloads} -DFETCHCONTENT_FULLY_DISCONNECTED=ON`,
      // A test program that does not build must not keep the others from being built.
      `echo '*' > ${FOLDER}/.gitignore && MAKEFLAGS=-k cmake --build ${FOLDER} --parallel "$(getconf _NPROCESSORS_ONLN)"`,
    ],
    checks: [TEST],
    ci,
    // Only the build knows which tests a source file is part of.
    focus: (paths) =>
      when(
        paths.some((it) => TEST_SOURCE.test(it)),
        TEST,
      ),
  };
}

function read([program]: readonly string[]): Reading | undefined {
  if (program === "ctest") return { kind: "check", suite: TESTS };
  return program === "cmake" || program === "ninja" ? PREPARATION : undefined;
}
