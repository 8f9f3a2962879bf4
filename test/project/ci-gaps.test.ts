// Steps of CI that can fail where Forge's own checks pass: each is run, or listed.
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { onlyLooksForChanges } from "../../src/project/ci/work.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { findProject } from "../../src/project/project.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};

async function detect(files, config = "") {
  const found = await findProject(history, files, parseRepositoryConfig(config).config);
  const listed = found.stepsNotRun.map(({ step, reason }) => `${step}: ${reason}`);
  return { build: found.build, checks: found.checks, listed };
}

/** Each list of steps is a job. */
function ci(...lists) {
  const jobs = lists.map((steps, at) => [
    `job${at}`,
    { steps: steps.map((it) => (typeof it === "string" ? { run: it } : it)) },
  ]);
  return { ".github/workflows/ci.yml": stringify({ on: "push", jobs: Object.fromEntries(jobs) }) };
}

const npm = (scripts = {}) => ({
  "package.json": JSON.stringify({
    scripts: { test: "mocha", generate: "node gen.js", ...scripts },
  }),
  "gen.js": "",
});
const GENERATE = "npm run generate";
const DIFF = "git diff --exit-code";

describe("a step that makes files", () => {
  test.each([
    [{}, [GENERATE], [GENERATE]],
    [{}, ["node gen.js"], ["node gen.js"]],
    [{}, ["cp gen.js copy.js"], ["cp gen.js copy.js"]],
    [{ compile: "tsc", typecheck: "tsc --noEmit" }, ["npm run compile"], ["npm run compile"]],
    [{ build: "tsc" }, [GENERATE, "npm run build"], [GENERATE, "npm run build"]],
    [{ build: "tsc" }, ["npm run build", GENERATE], ["npm run build", GENERATE]],
    [{}, [GENERATE, "yarn generate"], [GENERATE]],
    [{ pretest: GENERATE }, [GENERATE], []],
  ])("with the scripts %j, the steps %j give the build %j", async (scripts, steps, build) => {
    const files = { ...npm(scripts), ...ci([...steps, "npm test"]) };
    expect(await detect(files)).toMatchObject({ build, listed: [] });
  });

  test("runs before the step that looks for stale files", async () => {
    const step = `${GENERATE} && ${DIFF}`;

    expect(await detect({ ...npm(), ...ci([step, "npm test"]) })).toEqual({
      build: [GENERATE],
      checks: ["npm test", DIFF],
      listed: [],
    });
    expect(await detect({ ...npm(), ...ci(["npm test"], [GENERATE, DIFF]) })).toEqual({
      build: [],
      checks: ["npm test", GENERATE, DIFF],
      listed: [],
    });
  });

  test("runs once, in the build, if the tests' job has it too", async () => {
    const files = { ...npm(), ...ci([GENERATE, DIFF], [GENERATE, "npm test"]) };
    expect(await detect(files)).toMatchObject({ build: [GENERATE], checks: ["npm test", DIFF] });
  });

  test("stays with the assertion in its step", async () => {
    const step = `sort a > b && ${DIFF}`;
    expect((await detect(ci([step]))).checks).toEqual([step]);
  });

  test.each([
    ["gen", "cp a.in a.js", { build: ["make gen"], listed: [] }],
    ["a.js", "sed s/a/b/ a.in > $@", { build: ["make a.js"], listed: [] }],
    ["gen", "protoc a.proto", { build: [], listed: ["make gen: generator"] }],
    ["clean", "rm -f a.js", { build: [], listed: [] }],
  ])("counts as the prerequisite %s of make's tests: %s", async (name, line, found) => {
    const Makefile = `test: ${name}\n\tnpm test\n${name}:\n\t${line}`;
    expect(await detect({ ...npm(), Makefile })).toEqual({ ...found, checks: ["npm test"] });
  });

  test.each([
    [npm({ generate: "prisma generate" }), [`${GENERATE} && ${DIFF}`]],
    [{ ...npm(), "gen.js": "await fetch(url)" }, [GENERATE, DIFF]],
    [{ ...npm({ generate: "python3 gen.py" }), "gen.py": "import jinja2" }, [GENERATE, DIFF]],
  ])("is listed if it may not work offline, and so is what judges it: %#", async (files, steps) => {
    expect(await detect({ ...files, ...ci([...steps, "npm test"]) })).toEqual({
      build: [],
      checks: ["npm test"],
      listed: [`${GENERATE}: generator`, `${DIFF}: follows`],
    });
  });

  test.each([
    [["npm test", GENERATE], "", "no_check"],
    [["curl -O example.invalid/a", GENERATE, "npm test"], "", "generator"],
    [[GENERATE, "npm test"], "build: []", "not_configured"],
  ])("is listed in %j with the settings %j", async (steps, config, reason) => {
    const { build, listed } = await detect({ ...npm(), ...ci(steps) }, config);
    expect([build, listed.at(-1)]).toEqual([[], `${GENERATE}: ${reason}`]);
  });
});

describe("a step that selects tests", () => {
  const python = {
    "requirements.txt": "pytest",
    "pytest.ini": '[pytest]\ntestpaths = tests\naddopts = -m "not slow and not network"',
    "src/a.py": "",
    "tests/test_a.py": "",
    "functional/test_b.py": "",
    "integration/test_c.py": "",
  };

  test.each([
    ["pytest functional", "functional"],
    ["coverage run -m pytest -n 4 --cov src tests functional", "functional"],
    ["cd functional && pytest", "."],
    ["pytest -m slow", "-m slow"],
    ["pytest --doctest-modules src tests", "--doctest-modules src || test $? = 5"],
  ])("`%s` runs once, for what it adds", async (step, added) => {
    const { checks, listed } = await detect({ ...python, ...ci(["pytest", step], [step]) });

    expect(checks.slice(1).map((it) => it.split("--maxfail=0 ")[1])).toEqual([added]);
    expect(listed).toEqual([]);
  });

  test.each([
    [python, "pytest tests/test_a.py::test_one -k one"],
    [python, "pytest -vv -n auto --cov=src --junitxml out.xml --tb short tests/"],
    [python, "FORCE_COLOR=1 COVERAGE_FILE=a pytest"],
    [npm(), "npx mocha --reporter dot --parallel test/a.js"],
  ])("adds nothing if it only narrows or reports: %#", async (files, step) => {
    const { checks, listed } = await detect({ ...files, ...ci([step]) });
    expect([checks.length, listed]).toEqual([1, []]);
  });

  test.each([
    [python, "pytest integration", "network"],
    [python, "pytest -m network", "network"],
    [python, "pytest --runslow", "options"],
    [python, "pytest -m 'slow or not slow'", "options"],
    [python, "pytest .", "options"],
    [npm(), "SLOW=1 npm test", "options"],
    [npm(), "npm test -- --recursive", "options"],
    [npm(), "npx mocha functional/*.js", "options"],
    [{ "Cargo.toml": "" }, "cargo test -- --ignored", "options"],
  ])("is listed if it cannot run apart, or offline: %#", async (files, step, reason) => {
    const { checks, listed } = await detect({ ...files, ...ci([step]) });
    expect([checks.length, listed]).toEqual([1, [`${step}: ${reason}`]]);
  });

  test("is listed with the variables of its `env`", async () => {
    const files = { ...npm(), ...ci(["npm test", { run: "npm test", env: { SLOW: "1" } }]) };
    expect((await detect(files)).listed).toEqual(["SLOW=1 npm test: options"]);
  });

  test("is listed if its job installs more than the tests' job", async () => {
    const files = { ...python, ...ci(["pytest"], ["pip install numpy", "pytest functional"]) };
    expect((await detect(files)).listed).toEqual(["pytest functional: options"]);
  });

  test("is listed even if only a Makefile has it", async () => {
    const files = { "go.mod": "", Makefile: "test:\n\tgo test -tags integration ./..." };
    expect((await detect(files)).listed).toEqual(["make test: options"]);
  });
});

test.each([
  [DIFF, true],
  ['test -z "$(git status --porcelain)"', true],
  [`npm test && ${DIFF}`, false],
])("`%s` is spared the run with a change's earlier definitions: %s", (command, isSpared) => {
  expect(onlyLooksForChanges(command)).toBe(isSpared);
});
