import { expect, test } from "vitest";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { ecosystemOf } from "../../src/project/manifests.js";
import { findProject } from "../../src/project/project.js";
import { chooseToolchains } from "../../src/project/toolchains.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};

const configOf = (text = "") => parseRepositoryConfig(text).config;
const detect = (files, config) => findProject(history, files, configOf(config));
const json = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });
const workflow = (run) => ({
  ".github/workflows/ci.yml": `jobs: { a: { steps: [run: "${run}"] } }`,
});
const like = (text) => expect.stringContaining(text);

test.each([
  [
    "the pinned pnpm",
    {
      "package.json": json({ test: "vitest" }, { packageManager: "pnpm@9.1.0+sha512.ab" }),
      "pnpm-lock.yaml": "lockfileVersion: '9.0'",
    },
    {
      setup: [like(" pnpm@9.1.0"), like("--frozen-lockfile")],
      checks: ["pnpm test --reporter=verbose"],
    },
  ],
  [
    "modern Yarn by its lockfile",
    { "package.json": json({}), "yarn.lock": "__metadata:\n" },
    { setup: [like("@yarnpkg/cli-dist@4"), "yarn install --immutable"], setupAfterCache: [] },
  ],
  [
    "an install that a cache cannot replace, because it runs the project's code",
    { "package.json": json({ postinstall: "generate" }), "package-lock.json": "{}" },
    { setupAfterCache: ["npm ci"] },
  ],
  [
    "the checks that a workflow runs, but no fixer, watcher or browser test",
    {
      "package.json": json({
        test: "jest --watch",
        "test:unit": "jest",
        "check:format": "prettier -c .",
        "lint:all": "xo --fix",
        "test:e2e": "cypress",
      }),
      ...workflow("npm run check:format; npm run lint:all; npm run test:e2e"),
    },
    { checks: ["npm run test:unit -- --verbose", "npm run check:format"] },
  ],
  [
    "each step of nested chains once, also where they call each other",
    {
      "package.json": json({
        test: "npm run check:type && npm run check:ts",
        "check:type": "npm run check:js && npm run check:ts && npm test",
        "check:js": "tsc -p js",
        "check:ts": "tsc",
      }),
    },
    { checks: ["npm run check:js", "npm run check:ts"] },
  ],
  [
    "Ruff on the folder that CI lints",
    {
      "pyproject.toml": "[tool.ruff]",
      "pkg/a.py": "",
      ".github/workflows/ci.yml":
        "on: push\njobs:\n  a:\n    steps:\n      - run: ruff check pkg/\n",
    },
    { checks: ["python3 -m ruff check --no-fix --no-cache pkg/"] },
  ],
  [
    "uv with its test group, and configured linters",
    {
      "pyproject.toml": '[dependency-groups]\ntests = ["pytest"]\ndocs = []\n[tool.ruff]',
      "uv.lock": "",
      "tests/test_a.py": "",
    },
    {
      setup: expect.arrayContaining([expect.stringMatching(/^uv sync .* --group tests$/)]),
      checks: [like("ruff check --no-fix"), like("pytest -rA")],
    },
  ],
  [
    "pip with extras and requirements",
    {
      "pyproject.toml": "[project.optional-dependencies]\ntest = []",
      "requirements-dev.txt": "",
      "a.py": "",
    },
    { setup: [like("-m venv"), like("-r requirements-dev.txt"), like("-e '.[test]'")], checks: [] },
  ],
  [
    "Poetry",
    { "pyproject.toml": "[tool.poetry]", "a.py": "" },
    { setup: [like("-m venv"), like("install --quiet poetry"), like("poetry install")] },
  ],
  [
    "a Cargo workspace once, with the workflow's linter",
    { "Cargo.toml": "[workspace]", "a/Cargo.toml": "", ...workflow("cargo clippy -- -D warnings") },
    {
      checks: ["cargo clippy --workspace -- -D warnings", "cargo test --no-fail-fast --workspace"],
    },
  ],
  [
    "a Maven reactor once",
    { "pom.xml": "", "core/pom.xml": "" },
    { checks: [like("mvn -B -o test")] },
  ],
  [
    "nothing in samples and fixtures",
    { "examples/a/go.mod": "", "test/fixtures/package.json": json({ test: "x" }) },
    { setup: [], checks: [] },
  ],
  [
    "a member named like a folder of samples, if the root's script tests it",
    {
      "package.json": json({ test: "npm test --workspaces" }, { workspaces: ["packages/*"] }),
      "packages/docs/package.json": json({ test: "ava" }),
      "packages/demo/package.json": json({ build: "vite build" }),
    },
    { build: [], checks: ["cd packages/docs && npm test"] },
  ],
  [
    "a build in a script that generates code after each install",
    { "package.json": json({ test: "ava", build: "tsc", postinstall: "node scripts/gen.js" }) },
    { build: ["npm run postinstall", "npm run build"] },
  ],
  [
    "no build in one that needs network",
    { "package.json": json({ test: "ava", postinstall: "node download-build.js" }) },
    { build: [] },
  ],
  [
    "a folder with an odd name, quoted",
    { "it's $(here)/go.mod": "" },
    { checks: ["cd 'it'\\''s $(here)' && go test -v -count=1 ./..."] },
  ],
])("detection finds %s", async (_, files, found) => {
  expect(await detect(files)).toMatchObject(found);
});

test("in a monorepo, each package is built and checked after those that it uses", async () => {
  const member = (name, dependencies = {}) =>
    json({ test: "ava", build: "tsc" }, { name, dependencies });
  const project = await detect({
    "package.json": json({ test: "npm test --workspaces" }, { workspaces: ["packages/*"] }),
    "packages/app/package.json": member("app", { core: "*" }),
    "packages/core/package.json": member("core"),
    "server/go.mod": "",
  });
  const folders = (commands) => commands.map((command) => command.split(" ")[1]);

  expect(folders(project.build)).toEqual(["packages/core", "packages/app"]);
  expect(folders(project.checks)).toEqual(["packages/core", "packages/app", "server"]);
});

test.each([
  [
    { "package.json": json({ test: "TZ=UTC nyc mocha -r ts-node/register 'test/**'" }) },
    ["test/a b.ts", "test/fixtures/c.js"],
    "TZ=UTC npx mocha --reporter spec -r ts-node/register 'test/a b.ts'",
  ],
  [
    { "package.json": json({ test: "tap" }, { devDependencies: { tap: "^16" } }) },
    ["test/a.js"],
    "npx tap --reporter=tap --no-coverage test/a.js",
  ],
  [
    { "api/pyproject.toml": "addopts = '--cov=a' # pytest", "api/test_a.py": "" },
    ["api/test_a.py", "api/conftest.py"],
    "cd api && python3 -m pytest -rA --show-capture=no --no-cov test_a.py",
  ],
  [
    { "setup.py": "", "tox.ini": "[testenv]\ncommands = pytest --cov=a", "test_a.py": "" },
    ["test_a.py"],
    "python3 -m pytest -rA --show-capture=no test_a.py",
  ],
  [{ "go.mod": "" }, ["a/b_test.go", "a/c_test.go"], "go test -v -count=1 ./a"],
  [{ "Cargo.toml": "", "src/lib.rs": "" }, ["src/a/mod.rs"], "cargo test --no-fail-fast --lib a::"],
  [{ "pom.xml": "" }, ["core/src/test/java/a/BTest.java"], like("-Dtest=BTest")],
])(
  "a focused command calls the runner on just the test files: %j",
  async (files, paths, command) => {
    expect((await detect(files)).focusedCommands(paths)).toEqual([command]);
  },
);

const INSTALLED = {
  node: ["20.19.0", "24.1.0", "22.3.0"],
  python: ["3.11.7", "3.13.0", "3.9.1"],
  rust: ["1.85.0", "1.90.0-nightly"],
};

async function choose(files, config) {
  const toolchains = async (tool) => (INSTALLED[tool] ?? []).map((version) => ({ tool, version }));
  const choice = await chooseToolchains(
    { toolchains },
    (await detect(files, config)).needs,
    configOf(config),
  );
  return choice.problem ?? choice.toolchains.map(({ version }) => version).join();
}

const node = (range) => ({ "package.json": json({}, { engines: { node: range } }) });

test.each([
  ["the default, when it fits", node(">=18"), "", "20.19.0"],
  ["the newest that fits", node(">=22"), "", "24.1.0"],
  [
    "a version file's release line",
    { ...node(">=18"), ".tool-versions": "nodejs 22.9.0" },
    "",
    "22.3.0",
  ],
  [
    "forge.yml's, before all else",
    { ...node(">=22"), ".nvmrc": "24" },
    "runtime: {node: 20}",
    "20.19.0",
  ],
  [
    "by Python's specifiers",
    { "pyproject.toml": '[project]\nrequires-python = ">=3.8, <3.11"', "a.py": "" },
    "",
    "3.9.1",
  ],
  [
    "a Rust channel",
    { "Cargo.toml": "", "rust-toolchain.toml": '[toolchain]\nchannel = "nightly"' },
    "",
    "1.90.0-nightly",
  ],
  [
    "none, with the line to add",
    { ...node("*"), ".nvmrc": "16" },
    "",
    expect.stringMatching(/node 16 \(\.nvmrc\).*runtime: \{ node: "20/),
  ],
  ["none that is missing", { "go.mod": "go 1.22" }, "", like("needs go >=1.22 (go.mod)")],
  [
    "none for a language that forge.yml leaves out",
    { "go.mod": "" },
    "setup: []\nchecks: [make]",
    "",
  ],
])("the toolchain is %s", async (_, files, config, chosen) => {
  expect(await choose(files, config)).toEqual(chosen);
});

test.each([
  ["npm", "package.json", json({ test: "a" }), json({ test: "b" }), { kind: "none" }],
  ["npm", "package.json", "{}", json({}, { overrides: { a: "github:a/b" } }), { kind: "refused" }],
  ["berry", "yarn.lock", "", 'resolution: "a@exec:./a.js"', { kind: "refused" }],
  ["uv", "pyproject.toml", "", '[project]\ndependencies = ["a @ file:b"]', { kind: "refused" }],
  ["poetry", "pyproject.toml", "", '[tool.poetry.dependencies]\na = "1"', { kind: "refused" }],
  [
    "uv",
    "pyproject.toml",
    "",
    'project = { version = "1", dependencies = ["a"] }',
    { kind: "fetch" },
  ],
  [
    "uv",
    "pyproject.toml",
    "",
    'project = { dynamic = ["version"], dependencies = ["a"] }',
    { kind: "fetch" },
  ],
  [
    "uv",
    "pyproject.toml",
    "",
    'project = { dynamic = ["dependencies"] }\ndependency-groups = { dev = ["a"] }',
    { reason: like("build backend") },
  ],
  ["poetry", "pyproject.toml", "", "[tool.ruff]", { kind: "none" }],
  ["maven", "pom.xml", "", "<project/>", { kind: "refused", stale: false }],
])("%s follows a change to %s from %j to %j", (installer, path, before, after, update) => {
  expect(
    ecosystemOf(path).dependencies.update({ installer, dir: "." }, [{ path, before, after }], {
      paths: [],
    }),
  ).toMatchObject(update);
});

test("a project among the tests, which set-up does not install, gives no check", async () => {
  const { checks, stepsNotRun } = await detect({
    "package.json": json({ test: "vitest", "test:edge": "cd test/edge && npm run lint" }),
    "test/edge/package.json": json({ lint: "eslint ." }),
    ...workflow("npm run test:edge"),
  });

  expect(checks).toEqual(["npm test -- --reporter=verbose"]);
  expect(stepsNotRun).toMatchObject([{ reason: "network" }]);
});
