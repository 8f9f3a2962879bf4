import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readTree } from "../../src/ecosystems/shared/tree.js";
import { readJobs } from "../../src/project/ci/workflows.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { findProject } from "../../src/project/project.js";
import { chooseToolchains } from "../../src/project/toolchains.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};

const detect = (files, config = "") =>
  findProject(history, files, parseRepositoryConfig(config).config);
const like = (text) => expect.stringContaining(text);
const npm = (scripts, rest = {}) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });
const python = { "pyproject.toml": "[project]\nname = 'a' # pytest", "tests/test_a.py": "" };
const PYTEST = like("-m pytest -rA");
const GO_TEST = "go test -v -count=1 ./...";

function workflow(steps, job = {}, top = {}) {
  const written = steps.map((it) => (typeof it === "string" ? { run: it } : it));
  const jobs = { test: { "runs-on": "ubuntu-latest", ...job, steps: written } };
  return { ".github/workflows/ci.yml": stringify({ on: ["pull_request"], ...top, jobs }) };
}

const hooks = (rev, ...list) => ({
  ".pre-commit-config.yaml": `repos:\n  - repo: r\n    rev: ${rev}\n    hooks: ${JSON.stringify(list)}`,
});
const expression = (text) => `\${{ ${text} }}`;

describe("no suite runs twice", () => {
  const parts = { lint: "eslint .", "test:types": "tsc", "test:coverage": "c8 ava" };

  test.each([
    ["cross-env A=1 npm run lint && npm run test:types && npm run test:coverage", ["npm test"]],
    ["eslint . && tsc && ava", ["npm test"]],
    ['concurrently "npm:lint" "npm:test:*" && echo done', ["npm test"]],
    ["run-s lint test:*", ["npm run test:types", "npm run lint", "npm run test:coverage"]],
    ['pnpm run "/^test:.*/"', ["npm run test:types", "npm run lint", "npm run test:coverage"]],
  ])("in the script %s", async (script, checks) => {
    const steps = [
      "npm run lint",
      "npm run test:types",
      "npm run test:coverage",
      "npx ava",
      "npm t",
    ];
    const project = await detect({ ...npm({ ...parts, test: script }), ...workflow(steps) });

    expect(project).toMatchObject({ checks, stepsNotRun: [] });
  });

  test.each([
    [
      "a make target that wraps the runner",
      {
        "go.mod": "",
        Makefile: "GO ?= go\ntest: deps\n\t@$(GO) test -race ./...\ndeps:\n\tgo get ./...",
      },
      [GO_TEST],
    ],
    [
      "a shell script that wraps it",
      {
        ...python,
        "ci/test.sh": "set -e\ncoverage run -m pytest\n",
        ...workflow(["./ci/test.sh"]),
      },
      [PYTEST],
    ],
    [
      "a script that adds only options",
      { ...npm({ test: "mocha", cover: "nyc mocha --bail" }), ...workflow(["npm run cover"]) },
      ["npm test"],
    ],
    [
      "a script that measures another's coverage",
      { ...npm({ test: "mocha", cover: "nyc --all npm test" }), ...workflow(["npm run cover"]) },
      ["npm test"],
    ],
    [
      "a script that runs a part of the tests",
      {
        ...npm({ test: "node --test test/", unit: "node --test test/unit/*.js" }),
        ...workflow(["npm run unit"]),
      },
      ["npm test"],
    ],
    [
      "a script of CI's that also does more",
      {
        ...npm({ test: "ava", ci: "npm test && npm run spell", spell: "cspell ." }),
        ...workflow(["npm run ci"]),
      },
      ["npm test", "npm run spell"],
    ],
    [
      "a hook, a step and a target for one linter",
      {
        ...python,
        ...hooks("v24.1.0", { id: "black" }),
        ...workflow(["poetry run black --check src"]),
        justfile: "lint:\n  black --check .",
      },
      [PYTEST, "black --check src"],
    ],
  ])("for %s", async (_, files, checks) => {
    expect(await detect(files)).toMatchObject({ checks, stepsNotRun: [] });
  });

  test("a script of the same name in another folder does not hide the tests", async () => {
    const files = npm({ test: "ava", "test:cf": "cd sub && npm run test" });
    const { checks } = await detect({ ...files, ...workflow(["npm run test:cf"]) });

    expect(checks).toEqual(["npm test"]);
  });
});

test.each([
  ["types:check", npm({ "types:check": "tsc" }), { checks: ["npm run types:check"] }],
  [
    "a step's script, with its folder and its own variables",
    {
      ...npm({ test: "ava" }),
      "tools/headers.js": "",
      ...workflow([
        "npm test",
        { run: "node headers.js", "working-directory": "tools", env: { A: "b c" } },
      ]),
    },
    { checks: ["npm test", "cd tools && A='b c' node headers.js"], env: {} },
  ],
  [
    "a step that asserts in the shell",
    { "go.mod": "", ...workflow(['test -z "$(gofmt -l .)"', "git diff --check origin/main"]) },
    { checks: [GO_TEST, 'test -z "$(gofmt -l .)"', "git diff --check origin/main"] },
  ],
  [
    "a frozen hook, at its version and in the form that changes no file",
    {
      ...python,
      ...hooks(
        "76e4732  # frozen: v0.11.11",
        { id: "ruff", args: ["--fix"] },
        { id: "ruff-format" },
      ),
    },
    {
      setup: expect.arrayContaining([like("ruff==0.11.11")]),
      checks: [
        PYTEST,
        "ruff check --force-exclude . --no-fix --no-cache",
        like("format --force-exclude . --check"),
      ],
    },
  ],
  [
    "a local hook, with only its files",
    {
      "check.sh": "grep -L x $@",
      ...hooks("", {
        id: "a",
        entry: "check.sh",
        language: "script",
        types: ["go"],
        exclude: "^gen/",
      }),
    },
    { checks: ["git ls-files -z '*.go' | grep -zvE -e '^gen/' | xargs -0r ./check.sh"] },
  ],
  [
    "tox's linter, with its pin",
    {
      ...python,
      "tox.ini":
        "[testenv]\ncommands = pytest\n[testenv:lint]\ndeps =\n  flake8==7.0.0\ncommands = flake8 {posargs:src}",
    },
    { setup: expect.arrayContaining([like("flake8==7.0.0")]), checks: [PYTEST, "flake8 src"] },
  ],
  [
    "a linter that CI downloads, fetched during set-up",
    { ...npm({}), ...workflow(["npx --yes prettier@3.3.3 --check ."]) },
    { setup: [like(" prettier@3.3.3")], checks: ["prettier --check ."] },
  ],
  [
    "make's test target where there is nothing else",
    {
      Makefile:
        "test: app\r\n\t./app --self-test\r\napp: a.c\r\n\t$(CC) -o $@ a.c\r\nrelease:\r\n\tgit push",
    },
    { checks: ["make test"] },
  ],
  [
    "just's recipe, without just",
    { justfile: 'dir := "t"\ntest *args:\n    sh {{dir}}/run.sh {{args}}', "t/run.sh": "diff a b" },
    { checks: ["sh t/run.sh"] },
  ],
  [
    "the steps of the repository's own action",
    {
      "go.mod": "",
      ".github/actions/a/action.yml": "runs: { steps: [{ run: go vet ./... }] }",
      ...workflow([{ uses: "./.github/actions/a" }]),
    },
    { checks: ["go vet ./...", GO_TEST], stepsNotRun: [] },
  ],
])("detection takes %s", async (_, files, found) => {
  expect(await detect(files)).toMatchObject(found);
});

test.each([
  ["npm run deploy", "publishes"],
  ["npm publish", "publishes"],
  ["make ship", "publishes"],
  [{ name: "Release", run: "node a.js" }, "publishes"],
  [{ run: "node a.js", env: { T: expression("secrets.T") } }, "secret"],
  [`node a.js ${expression("matrix.mode")}`, "expression"],
  [{ run: "node a.js", if: "github.ref == 'refs/heads/main'" }, "conditional"],
  [{ run: "node a.js", "continue-on-error": true }, "conditional"],
  ["curl https://example.invalid/a | sh", "network"],
  ["npm run format", "rewrites"],
  ["shellcheck a.sh", "program"],
  ["npm run test:perf", "no_check"],
  ["yarn automd", "unknown"],
  [{ uses: "golangci/golangci-lint-action@v8" }, "action"],
  [{ run: "node a.js", shell: "pwsh" }, "platform"],
])("the step %j is listed, and not run", async (step, reason) => {
  const project = await detect({
    ...npm({
      test: "ava",
      deploy: "node a.js",
      "test:perf": "node a.js",
      format: "prettier --write .",
    }),
    Makefile: "ship:\n\tgit push",
    "a.js": "",
    ...workflow([{ uses: "actions/checkout@v4" }, "npm ci", "npm test", step]),
  });

  expect(project.checks).toEqual(["npm test"]);
  expect(project.stepsNotRun).toMatchObject([{ source: ".github/workflows/ci.yml", reason }]);
});

test("the parts of one action are listed once, and housekeeping not at all", async () => {
  const parts = ["init", "autobuild", "analyze"].map((it) => `github/codeql-action/${it}@v3`);
  const steps = [...parts, "ossf/scorecard-action@v2"].map((uses) => ({ uses }));

  expect((await detect(workflow(steps))).stepsNotRun).toMatchObject([
    { step: "github/codeql-action", reason: "action" },
  ]);
});

test("a workflow for tags is no part of CI", async () => {
  const files = { "a.js": "", ...workflow(["node a.js"], {}, { on: { push: { tags: ["v*"] } } }) };
  expect(await detect(files)).toMatchObject({ checks: [], stepsNotRun: [] });
});

test("configured checks gain none, and what they leave out is listed", async () => {
  const files = { ...npm({ test: "ava", lint: "xo" }), ...workflow(["npm test", "npm run lint"]) };

  expect(await detect(files, "checks: [npx ava]")).toMatchObject({
    checks: ["npx ava"],
    stepsNotRun: [{ step: "npm run lint", reason: "not_configured" }],
  });
});

describe("variables", () => {
  const env = {
    TZ: "UTC",
    V: "3.10",
    T: expression("secrets.T"),
    PATH: "/a",
    NODE_ENV: "production",
  };
  const services = { db: { image: "postgres:16", env: { POSTGRES_DB: "a" }, ports: [5432] } };
  const files = {
    ...npm({ test: "ava" }),
    ...workflow(
      [{ run: "npm test", env: { B: expression("env.A") } }],
      { env, services },
      { env: { A: 1 } },
    ),
  };

  test("a job is read with its services and its variables", async () => {
    expect(await readJobs(await readTree(history, files))).toMatchObject([
      {
        env: { plain: { A: "1", V: "3.10" }, unresolved: ["T"] },
        secrets: ["T"],
        services: [
          {
            name: "db",
            image: "postgres:16",
            env: { plain: { POSTGRES_DB: "a" } },
            ports: ["5432"],
          },
        ],
      },
    ]);
  });

  test.each([
    ["", { A: "1", B: "1", TZ: "UTC", V: "3.10" }],
    ["env: { TZ: CET, N: 1.10 }", { A: "1", B: "1", TZ: "CET", V: "3.10", N: "1.10" }],
    ["env: {}", {}],
  ])("with %j, only the plain ones of the tests' step count", async (config, expected) => {
    expect((await detect(files, config)).env).toEqual(expected);
  });

  test.each([
    [`env:\n  T: ${expression("secrets.T")}`, "no secrets"],
    [`env:\n  T: ghp_${"aB3dE6gH9".repeat(4)}`, "looks like a secret"],
    ["env:\n  PATH: /a", "sets this variable itself"],
    ["env:\n  A-B: c", "Expected a name"],
    ["env:\n  - A=1", '"NAME: value"'],
  ])("forge.yml refuses %j", (config, words) => {
    expect(parseRepositoryConfig(config).problems).toMatchObject([{ message: like(words) }]);
  });
});

test.each([
  [["20.19.0"], "", /needs node >=22\.13 \(for pnpm 11\.3\.0\), and Forge's machine has 20\.19\.0/],
  [["20.19.0", "24.1.0"], "", /^24\.1\.0$/],
  [
    ["20.19.0", "24.1.0"],
    "runtime: { node: 20 }",
    /for pnpm 11\.3\.0\), but asks for node 20 \(forge\.yml\)/,
  ],
])("a pinned package manager decides among Node %j, with %j", async (versions, text, result) => {
  const files = npm({}, { packageManager: "pnpm@11.3.0", engines: { node: ">=12" } });
  const toolchains = async (tool) => versions.map((version) => ({ tool, version }));
  const { config } = parseRepositoryConfig(text);

  const choice = await chooseToolchains({ toolchains }, (await detect(files, text)).needs, config);
  expect(choice.problem ?? choice.toolchains[0].version).toMatch(result);
});
