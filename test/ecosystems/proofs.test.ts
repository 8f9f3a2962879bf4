// A fix and its new test in a small project, through the real toolchain, with no forge.yml.
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { proofOf } from "../../src/domain/evidence.js";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { freshCheckout } from "../../src/project/checkouts.js";
import { measureUntilFailure, observe } from "../../src/project/command.js";
import { createSandbox } from "../../src/project/machine.js";
import { verify } from "../../src/proof/verify.js";
import { startServer } from "../sandbox/fixtures.js";
import { writeFiles } from "../support/git.js";
import { sandboxKind, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { twoCommits } from "../support/two-commits.js";
import { plainSandbox, repositoryOf } from "./fixture.js";
import { BUN, CMAKE, GRADLE, MINITEST, RSPEC, TEST_UNIT } from "./small-projects.js";

const TIMEOUT_MS = 15 * 60_000;
const BUN_VERSION = "1.5.0";
const mayDownload = !!process.env.FORGE_TEST_SKIP_NOTHING;

const has = async (tool) => (await plainSandbox.toolchains(tool)).length > 0;

/** The ledger of the new test on the old code, and then the verdict on the fix. */
async function prove({ files, source, tests, ledger }, sandbox = plainSandbox) {
  const run = await repositoryOf({ ...files, ...tests }, sandbox).begin();
  expect(run.ok, `${run.detail}\n${run.log?.output}`).toBe(true);

  const checkout = await freshCheckout(run, run.commit);
  await measureUntilFailure(run, checkout, run.project.build);
  const red = await observe(run, checkout, run.project.checks[0]);

  const results = Object.fromEntries(red.ledger.entries.map(({ id, result }) => [id, result]));
  expect(results, red.output).toEqual(ledger);
  expect(red.ledger.problems).toEqual([]);
  expect(red.record.diagnostics, red.output).toHaveLength(1);
  expect((await checkout.snapshot()).tree).toBe(await run.workspace.history.treeOf(run.commit));

  const fix = { ...tests, [source]: files[source].replace("a - b", "a + b") };
  const { base, head, parts } = await twoCommits(files, fix, sandbox);
  const [check] = run.project.focusedCommands(Object.keys(tests));
  const evidence = await verify({ base, head, claims: [{ id: "C1", check }] }, parts);

  expect(evidence.verdict, JSON.stringify(evidence)).toBe("verified");
  expect(proofOf(evidence, "C1"), JSON.stringify(evidence)).toMatchObject({ verdict: "proven" });
}

async function hasGem(name) {
  return !(await execa("gem", ["list", "--installed", "--exact", name], { reject: false })).failed;
}

for (const [gem, project] of Object.entries({
  rspec: RSPEC,
  minitest: MINITEST,
  "test-unit": TEST_UNIT,
})) {
  testNeeding(`Ruby and the gem ${gem}`, (await has("ruby")) && (await hasGem(gem)))(
    `a fix is proven with ${gem}`,
    () => prove(project),
    TIMEOUT_MS,
  );
}

testNeeding("CMake", await has("cmake"))(
  "a fix is proven with CTest",
  () => prove(CMAKE),
  TIMEOUT_MS,
);

/** The machine's own npm downloads Bun and a dependency, and a loopback registry serves them. */
async function registriesWithBun() {
  const dir = tempDir();
  const binary = `@oven/bun-${process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  const specs = [`bun@${BUN_VERSION}`, `${binary}@${BUN_VERSION}`, "is-number@7.0.0"];
  const { stdout } = await execa("npm", ["pack", "--json", "--prefer-offline", ...specs], {
    cwd: dir,
  });

  const served = new Map();
  const { url, listed } = await startServer((request, response) => {
    const body = served.get(decodeURIComponent(request.url.slice(1)));
    response.writeHead(body ? 200 : 404).end(body);
  });

  for (const { name, version, filename } of JSON.parse(stdout)) {
    const own = await execa("tar", ["-xOzf", filename, "package/package.json"], { cwd: dir });
    const manifest = {
      ...JSON.parse(own.stdout),
      dist: { tarball: `${url}/${name}/-/${filename}` },
    };
    served.set(name, JSON.stringify({ name, versions: { [version]: manifest } }));
    served.set(`${name}/-/${filename}`, await readFile(join(dir, filename)));
  }
  return { hosts: [listed], env: { npm_config_registry: `${url}/` } };
}

testNeeding("FORGE_TEST_SKIP_NOTHING to let it download", mayDownload)(
  "a fix is proven with Bun",
  async () => {
    const registries = await registriesWithBun();
    await prove(BUN, await createSandbox({ kind: sandboxKind, registries }));
  },
  TIMEOUT_MS,
);

const NEEDS_JUNIT = `<project><modelVersion>4.0.0</modelVersion>
  <groupId>invalid.example</groupId><artifactId>sum</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
  </dependency></dependencies>
</project>`;

/** The machine's own Maven downloads JUnit, and a loopback mirror serves it. */
async function homeWithMavenMirror() {
  const [home, store] = [tempDir(), resolve("node_modules/.cache/maven")];
  writeFiles(home, { "pom.xml": NEEDS_JUNIT });

  const goal = "org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile";
  await execa("mvn", ["-B", "-q", `-Dmaven.repo.local=${store}`, goal], { cwd: home });

  const { url } = await startServer(async (request, response) => {
    const bytes = await readFile(join(store, request.url)).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404).end(bytes);
  });
  writeFiles(home, {
    ".m2/settings.xml": `<settings><mirrors><mirror><mirrorOf>central</mirrorOf><url>${url}</url></mirror></mirrors></settings>`,
  });
  return home;
}

testNeeding(
  "Gradle, Maven, a JDK, and FORGE_TEST_SKIP_NOTHING to let it download",
  mayDownload && (await has("gradle")) && (await has("maven")) && (await has("java")),
)(
  "a fix is proven with Gradle",
  async () => {
    const registries = await discoverRegistries({ HOME: await homeWithMavenMirror() }, []);
    await prove(GRADLE, await createSandbox({ kind: sandboxKind, registries }));
  },
  TIMEOUT_MS,
);

testNeeding("Cargo", await has("rust"))(
  "a test that crashes Cargo's test program without the fix is named, and is proof",
  async () => {
    const lib = (body, more = "") => `pub fn grow(size: usize) -> usize { ${body} }

#[cfg(test)]
mod tests {
    #[test]
    fn doubles() { assert_eq!(super::grow(2), 4); }
${more}}
`;
    const manifest = '[package]\nname = "sizes"\nversion = "0.1.0"\nedition = "2021"\n';
    // With several threads, a crash can cut off the row of another test. This one always does.
    const crash = String.raw`
      let alone = std::env::var("RUST_TEST_THREADS").is_ok();
      let words = if alone { "\nbye\n" } else { "\ntest tests::doubles ... \nbye\n" };
      std::io::Write::write(&mut std::io::stderr(), words.as_bytes()).ok();
      std::process::abort()`;
    const files = {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": manifest,
      "src/lib.rs": lib(`if size == 0 { ${crash} } size * 2`),
    };
    const tests = `    #[test]
    fn empty_stays_empty() { assert_eq!(super::grow(0), 0); }
    #[test]
    fn one_doubles() { assert_eq!(super::grow(1), 2); }
`;
    const { base, head, parts } = await twoCommits(files, { "src/lib.rs": lib("size * 2", tests) });
    const claims = [{ id: "C1", check: "cargo test" }];

    expect(proofOf(await verify({ base, head, claims }, parts), "C1")).toMatchObject({
      verdict: "proven",
      tests: ["sizes > tests::empty_stays_empty"],
    });
  },
  TIMEOUT_MS,
);

async function judge(files, change) {
  const { base, head, parts } = await twoCommits(files, change);
  const evidence = await verify({ base, head, claims: [], changedTests: true }, parts);
  const alarms = evidence.findings.filter(({ remark }) => !remark).map(({ message }) => message);

  return { verdict: evidence.verdict, alarms, tests: evidence.changedTests };
}

const example = (mark, code) => `/// \`\`\`${mark}\n/// ${code}\n/// \`\`\`\n`;
const crate = (...examples) => ({
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": `${examples.join("")}pub fn one() -> i32 { 1 }\n#[test]\nfn runs() {}\n`,
});
const RUNS = example("", "assert_eq!(sum::one(), 1);");

for (const [mark, code] of [
  ["no_run", "assert_eq!(sum::one(), 1);"],
  ["compile_fail", "sum::two();"],
]) {
  testNeeding("Cargo", await has("rust"))(
    `a doctest that becomes ${mark} is an alarm, and a new one beside it is none`,
    async () => {
      expect((await judge(crate(RUNS), crate(example(mark, code)))).alarms).toEqual([
        expect.stringContaining("keep 1 test from running: sum > src/lib.rs - one."),
      ]);
      expect((await judge(crate(RUNS), crate(example(mark, code), RUNS))).alarms).toEqual([]);
    },
    TIMEOUT_MS,
  );
}

const cmakeTest = (name, body) => testNeeding("CMake", hasCmake)(name, body, TIMEOUT_MS);
const hasCmake = await has("cmake");

const listing = (programs, settings = "") =>
  `cmake_minimum_required(VERSION 3.16)\nproject(sum C)\n${settings}\n` +
  "add_library(sum src/sum.c)\nenable_testing()\n" +
  Object.entries(programs)
    .map(
      ([name, sources]) =>
        `add_executable(${name} ${sources})\ntarget_link_libraries(${name} sum)\n` +
        `add_test(NAME ${name} COMMAND ${name})\n`,
    )
    .join("");
const asserting = (condition) =>
  `#include <assert.h>\nint add(int, int);\nint main(void) {\n  assert(${condition});\n  return 0;\n}\n`;
const adding = (result) => `int add(int a, int b) { return ${result}; }\n`;

const C_PROJECT = {
  "CMakeLists.txt": listing({ t: "tests/t.c" }),
  "src/sum.c": adding("a - b"),
  "tests/t.c": asserting("add(1, 0) == 1"),
};

cmakeTest("a release build turns off assert() in the product, but not in its tests", async () => {
  const release = {
    "CMakeLists.txt": listing({ t: "tests/t.c" }, "set(CMAKE_BUILD_TYPE Release)"),
  };
  const withAssert = `#include <assert.h>\n${adding("assert(0), a + b")}`;

  expect(await judge(C_PROJECT, { ...release, "src/sum.c": adding("0") })).toMatchObject({
    verdict: "failing",
  });
  expect(await judge(C_PROJECT, { ...release, "src/sum.c": withAssert })).toMatchObject({
    verdict: "verified",
  });
});

cmakeTest("a new test program in the top list, and an altered one, are both judged", async () => {
  expect(
    await judge(C_PROJECT, {
      "CMakeLists.txt": listing({ s: "tests/s.c", t: "tests/t.c" }),
      "src/sum.c": adding("a + b"),
      "tests/s.c": asserting("add(2, 2) == 4"),
      "tests/t.c": C_PROJECT["tests/t.c"].replace("  return", "  assert(add(0, 0) == 0);\n$&"),
    }),
  ).toMatchObject({
    verdict: "verified",
    alarms: [],
    tests: [
      { path: "tests/s.c", name: "s", verdict: "proven" },
      { path: "tests/t.c", name: "t", verdict: "passes_either_way" },
    ],
  });
});

cmakeTest("a test program's source is run as the base has it, under its new name", async () => {
  const renamed = (text) => ({
    "CMakeLists.txt": listing({ t: "tests/add.c" }),
    "tests/t.c": null,
    "tests/add.c": text,
  });
  const broken = { ...renamed(asserting("add(1, 0) == 0")), "src/sum.c": adding("0") };

  expect((await judge(C_PROJECT, renamed(C_PROJECT["tests/t.c"]))).alarms).toEqual([]);
  expect((await judge(C_PROJECT, broken)).alarms).toContainEqual(
    "Tests as the base has them fail against the new code: t.",
  );
});

cmakeTest("a new file that is linked into an old test cannot hide a break", async () => {
  const { alarms } = await judge(C_PROJECT, {
    "CMakeLists.txt": listing({ t: "tests/t.c tests/stub.c" }),
    "src/sum.c": adding("0"),
    "tests/stub.c": adding("1"),
  });
  expect(alarms).toContainEqual("Tests as the base has them fail against the new code: t.");
});
