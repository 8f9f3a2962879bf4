import { expect, test } from "vitest";
import { chainedSteps } from "../../src/proof/chains.js";
import { isRunnerCommand } from "../../src/proof/runner-command.js";

const OWN = ["make check", "./ci.sh | tee log"];

test.each([
  "make check",
  "make check T=adds",
  "./ci.sh | tee log",
  "npm test -- --grep 'adds (two|three)'",
  "pnpm --filter sums test",
  "CI=1 npx vitest run test/a.test.ts 2>&1",
  "node --import tsx --test test/a.test.ts",
  "cd api && uv run pytest 'tests/test_a.py::test_adds[1-2]'",
  ".venv/bin/python -m unittest -v tests.test_a",
  'go test ./... -run "^TestAdds$"',
  "npx ava --tap test/a.js",
  "cargo test --offline adds",
  "mvn -o test -Dtest=SumsTest#adds",
])("%s is a runner's word", (command) => {
  expect(isRunnerCommand(command, OWN)).toBe(true);
});

test.each([
  'echo "not ok 1 - x"',
  "grep -q fixed src/a.js",
  "node test/prints-tap.js",
  "make check; echo ok",
  "make check && echo ok",
  "make checkmate",
  "npm test || true",
  "npm test | sed s/not.//",
  "npm test\necho ok",
  "npm test > log",
  "npm run fake",
  "pytest $(./choose)",
  'pytest "`./choose`"',
  "PATH=test/bin pytest",
  "NODE_OPTIONS=--require=./x.js npm test",
  "node --import data:text/javascript,1 --test",
  "go test -exec ./fake ./...",
  "cd test",
])("%j is the model's word", (command) => {
  expect(isRunnerCommand(command, OWN)).toBe(false);
});

const scripts = { pretest: "lint", test: "types && mocha", one: "mocha" };
const read = async (path) =>
  path === "web/package.json" ? Buffer.from(JSON.stringify({ scripts })) : undefined;
const inWeb = (step) => `cd web && PATH="$PWD/node_modules/.bin:$PATH" && ${step}`;

test.each([
  ["a && cd b && c 'x && y' | d", ["a", "cd b && c 'x && y' | d"]],
  ["cd web && npm test", ["lint", "types", "mocha"].map(inWeb)],
  ["cd web && npm run one", []],
  ["a && b || c", []],
  ["(a && b)", []],
])("the steps of %s are %j", async (command, steps) => {
  expect(await chainedSteps(command, read)).toEqual(steps);
});
