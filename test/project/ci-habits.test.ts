// Habits of real projects' workflows, each of which once misled detection.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { serviceAdvice, submoduleAdvice } from "../../src/cli/doctor/surroundings.js";
import { MAVEN } from "../../src/ecosystems/java/tools.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { findProject } from "../../src/project/project.js";
import { registryAdvice } from "../../src/project/registry-advice.js";
import { chooseToolchains, versionAdvice } from "../../src/project/toolchains.js";
import { writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};
const { config } = parseRepositoryConfig("");
const like = (text) => expect.stringContaining(text);
const expression = (text) => `\${{ ${text} }}`;

const npm = (rest = {}) => ({
  "package.json": JSON.stringify({ scripts: { test: "ava", toc: "automd" }, ...rest }),
});
const CARGO = { "Cargo.toml": "" };
const CARGO_TEST = like("cargo test --no-fail-fast");

function detect(files, steps, job = {}) {
  const written = steps.map((it) => (typeof it === "string" ? { run: it } : it));
  const workflow = stringify({ on: "push", jobs: { test: { ...job, steps: written } } });
  return findProject(history, { ...files, ".github/workflows/ci.yml": workflow }, config);
}

test.each([
  'echo "node@$(node -v)"',
  "npx tsc --version",
  "nvm install 22",
  'if [[ "$(npm config get a)" == "b" ]]; then\n  npm config set a c\nfi',
  "if npm ls nyc | grep -q nyc; then\n  npm test\nfi",
  { uses: "supercharge/redis-github-action@1" },
])("the step %j is neither a check nor a gap", async (step) => {
  expect(await detect(npm(), [step])).toMatchObject({ checks: ["npm test"], stepsNotRun: [] });
});

test("a condition that ends in a failure is a check", async () => {
  const { checks } = await detect({}, ["if grep -r TODO src; then\n  exit 1\nfi"]);
  expect(checks).toEqual([like("grep -r TODO")]);
});

test("a step that tests a release build publishes nothing", async () => {
  const step = { name: "Static Release: Test", run: "node a.js" };
  expect(await detect({ "a.js": "" }, [step])).toMatchObject({ checks: ["node a.js"] });
});

test("a job that commits what its steps change gives no check", async () => {
  expect(await detect(npm(), ["npm run toc", { uses: "autofix-ci/action@v1" }])).toMatchObject({
    checks: ["npm test"],
    stepsNotRun: [{ step: "job test", reason: "rewrites" }],
  });
});

test("the variables that aim the tests at a packed copy are not taken", async () => {
  const tests = { run: "npm test", env: { TEST_DIST: "true" } };

  expect((await detect(npm(), [tests])).env).toEqual({ TEST_DIST: "true" });
  expect((await detect(npm(), ["npm install ./package.tgz", tests])).env).toEqual({});
});

test.each([
  [CARGO, "cargo test --features serde"],
  [{ "go.mod": "" }, "go test -tags safe ./..."],
  [{ "pom.xml": "<defaultGoal>verify pmd:check</defaultGoal>" }, "mvn -B"],
  [{ "pom.xml": "<artifactId>maven-failsafe-plugin</artifactId>" }, "mvn verify"],
])("with %j, `%s` does more than Forge's run of the tests, and is listed", async (files, step) => {
  const { checks, stepsNotRun } = await detect(files, [step]);

  expect(checks).toHaveLength(1);
  expect(stepsNotRun).toMatchObject([{ step, reason: "options" }]);
});

test("a build with other features is a check, unless it is for a nightly compiler", async () => {
  const run = "cargo check --no-default-features";
  const checksOf = async (...args) => (await detect(CARGO, ...args)).checks;

  expect(await checksOf([run], { if: "needs.pre.outputs.continue" })).toEqual([CARGO_TEST, run]);
  expect(await checksOf([{ run, if: "matrix.rust == 'nightly'" }])).toEqual([CARGO_TEST]);
  expect(await checksOf([{ uses: "dtolnay/rust-toolchain@nightly" }, run])).toEqual([CARGO_TEST]);
});

test("pnpm has the workflow's version where the manifest names none", async () => {
  const files = { ...npm(), "pnpm-lock.yaml": "lockfileVersion: '9.0'" };
  const { setup } = await detect(files, [{ uses: "pnpm/action-setup@v4", with: { version: 9 } }]);

  expect(setup[0]).toMatch(/ pnpm@9$/);
});

test.each([
  [[22, 24], {}, "24.1.0"],
  [[20, 22], {}, "20.19.0"],
  [[16], {}, "20.19.0"],
  [[24], { engines: { node: "<23" } }, "20.19.0"],
])("where CI tests on Node %j and the manifest has %j, Node is %s", async (node, rest, chosen) => {
  const setUp = {
    uses: "actions/setup-node@v4",
    with: { "node-version": expression("matrix.node") },
  };
  const { needs } = await detect(npm(rest), [setUp, "npm test"], {
    strategy: { matrix: { node } },
  });
  const toolchains = async (tool) =>
    ["20.19.0", "24.1.0", "22.3.0"].map((version) => ({ tool, version }));

  expect(await chooseToolchains({ toolchains }, needs, config)).toMatchObject({
    toolchains: [{ version: chosen }],
  });
});

test("Maven 3.9 is taken where it is there, and named where a build refuses another", async () => {
  const { needs } = await detect({ "pom.xml": "" }, []);
  const among = async (...versions) => {
    const toolchains = async (tool) => versions.map((version) => ({ tool, version }));
    return (await chooseToolchains({ toolchains }, needs, config)).toolchains[1].version;
  };

  expect([await among("3.8.7", "4.0.0", "3.9.9"), await among("3.8.7")]).toEqual([
    "3.9.9",
    "3.8.7",
  ]);
  expect(
    versionAdvice("Detected Maven Version: 3.8.7 is not in the allowed range [3.9,)."),
  ).toMatch(/needs maven 3\.9 or later,/);
});

test.each([
  ["ERR_PNPM_FETCH_404  GET https://r.test/a-1.tgz: Not Found - 404", like("does not have")],
  ["Plugin [id: 'a.b', version: '1'] was not found in any of these:", like("does not have")],
  [
    "a@1.0.0 could not be checked (version not present in registry manifest)",
    like("does not have"),
  ],
  ["npm error 401 Unauthorized - GET https://r.test/a", like("login")],
  ["npm error code ETIMEDOUT", like("could not be reached")],
  ["npm warn 404 https://r.test/optional\nError: line 404 is wrong", undefined],
])("a set-up that prints %j is put down to the registry only if it is", (output, advice) => {
  expect(registryAdvice(output)).toEqual(advice);
});

test("a Python extension module is compiled again before the checks", async () => {
  const { build } = await detect({ "setup.py": "setup(ext_modules=[a])" }, []);
  expect(build).toEqual([like("build_ext --inplace --force")]);
});

test.each([
  ["Error 111 connecting to localhost:6379. Connection refused.", like('`services: ["redis"]`')],
  ["connect ECONNREFUSED 127.0.0.1:3306", like("MySQL, which Forge cannot start")],
  ["connect ECONNREFUSED 127.0.0.1:8080", undefined],
  ["expected port 6379", undefined],
])("the doctor's advice on %j names only a service that refused", (output, advice) => {
  expect(serviceAdvice(output, { services: [] })).toEqual(advice);
});

test.each([
  ["cannot open vendor/data/a.json", expect.stringMatching(/^The submodule vendor\/data/)],
  ["fatal error: a.h: No such file or directory", like("may be a submodule")],
  ["a.py:1: error: Missing type parameters", undefined],
])("the doctor puts %j down to an empty submodule only if a file is missing", (output, advice) => {
  const missing = [{ path: "vendor/data", reason: "it is not checked out" }];
  expect(submoduleAdvice(output, missing)).toEqual(advice);
});

test("Maven's version is read from its own download, and from Debian's package", async () => {
  const dir = tempDir();
  const jars = ["own/lib/maven-core-3.9.9", "java/maven3-core", "java/maven3-core-3.8.7"];
  writeFiles(dir, Object.fromEntries(jars.map((it) => [`${it}.jar`, "jar"])));
  mkdirSync(join(dir, "debian/lib"), { recursive: true });
  symlinkSync("../../java/maven3-core.jar", join(dir, "debian/lib/maven-core-3.x.jar"));

  expect(await MAVEN.versionAt(join(dir, "own"))).toBe("3.9.9");
  expect(await MAVEN.versionAt(join(dir, "debian"))).toBe("3.8.7");
});

const PIP_PROJECT = {
  "pyproject.toml": "[project]\ndependencies = ['redis>=3.5']",
  "tests/test_a.py": "",
};
const BY_MATRIX = `pip install redis==${expression("matrix.redis")}`;

test.each([
  [`hatch run test:python -m ${BY_MATRIX}`, {}, ["redis==10"]],
  ["pip install hatch==1.0 'Redis~=5.0'", {}, ["Redis~=5.0"]],
  [{ run: "pip install redis==3.5", if: "matrix.oldest" }, {}, []],
  [`pip install redis==${expression("inputs.redis")}`, {}, []],
  [BY_MATRIX, { "uv.lock": "" }, []],
])("the tests get the dependency that CI pins, at its newest: %j", async (step, files, wanted) => {
  const matrix = { redis: ["5", "main"], include: [{ redis: "10" }, { redis: "8" }] };
  const { setup } = await detect({ ...PIP_PROJECT, ...files }, [step, "pytest"], {
    strategy: { matrix },
  });

  expect(setup.filter((it) => /redis|hatch/i.test(it))).toEqual(wanted.map(like));
});
