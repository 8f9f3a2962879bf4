import { defineEcosystem } from "../shared/define.js";
import { type ChangedFile, NONE, type Update } from "../shared/dependencies.js";
import type { Ecosystem } from "../shared/ecosystem.js";
import { placeWithColon } from "../shared/output/wording.js";
import { detectCmake } from "./detect.js";
import { guard } from "./guard.js";
import { compilerParser } from "./runners/compiler.js";
import { ctestParser } from "./runners/ctest.js";
import { syntax } from "./syntax.js";
import { CMAKE } from "./tools.js";

const LISTS = /(?:^|\/)CMakeLists\.txt$/;
const SCRIPTS = [LISTS, /\.cmake$/];
const DOWNLOAD = /FetchContent_Declare\s*\([^)]*\)/gi;

export const cmake: Ecosystem = defineEcosystem({
  name: "cmake",
  detect: detectCmake,
  files: {
    code: /\.(?:c|cc|cpp|cxx|h|hh|hpp)$/,
    testNames: [/(?:^tests?(?:_\w+)?|_(?:tests?|spec|unittest)|[a-z]Tests?)\.(?:c|cc|cpp|cxx)$/],
    clutter: { cacheFolders: [/(?:^|\/)(?:\.cmake-build|CMakeFiles)\//] },
  },
  dependencies: {
    manifests: [LISTS],
    manifestPrograms: [/\.cmake$/],
    hasManifestsAside: true,
    update: (_owner, files) => update(files),
  },
  commandLines: {
    runners: [/^ctest(?: |$)/],
    preparations: [/^cmake --build \S+(?: (?:-j|--parallel) ?\d*| (?:-t|--target) [\w.-]+)*$/],
    codeLines: [/^ctest (?:\S+ )*(?:-S|--script|--build-and-test|--test-command)/],
  },
  output: {
    parsers: { runners: [ctestParser], compilers: [compilerParser] },
    dialect: {
      kinds: {
        missing_code: [
          /undefined reference to|implicit declaration of function|Cannot find source file/,
          /was not declared in this scope|undeclared (?:identifier|\(first use)|has no member named/,
        ],
      },
      places: [placeWithColon(/c|cc|cpp|cxx|h|hh|hpp/)],
    },
  },
  reporting: {
    hooks: { folder: "cmake", wrapped: ["ctest", "cmake"] },
    // CTest names its one suite after the machine.
    written: [{ runner: "ctest", globs: ["**/Testing/forge-*.xml"], nameOf: ({ title }) => title }],
  },

  tools: [CMAKE],
  layout: {
    settings: SCRIPTS,
    // ISO C forbids an empty source file.
    listing: {
      lists: SCRIPTS,
      blankOf: (path) => (/\.c$/.test(path) ? "typedef int forge_blank;\n" : ""),
    },
  },
  syntax,
  guard,
});

function update(files: readonly ChangedFile[]): Update {
  const downloads = (text: string): string => String(text.match(DOWNLOAD)).replace(/\s+/g, " ");
  if (files.every(({ before, after }) => downloads(before) === downloads(after))) return NONE;

  // A build that may not download takes the sources that are there, whatever their version.
  const reason =
    "CMake runs the project's scripts in order to fetch, so a change to FetchContent_Declare " +
    "cannot be followed.";
  return { kind: "refused", reason, stale: true };
}
