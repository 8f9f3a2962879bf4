import { expect, test } from "vitest";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { findProject } from "../../src/project/project.js";
import { findRedefinitions } from "../../src/proof/redefinitions.js";

/** Each tree is its files, as `{ path: content }`. */
const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => (path in tree ? Buffer.from(tree[path]) : undefined),
  changes: async (from, to) =>
    Object.keys({ ...from, ...to })
      .filter((path) => from[path] !== to[path])
      .map((path) => ({ path })),
};

const npm = (scripts, rest = {}) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });

test.each([
  ["nothing without a manifest", { "main.py": "" }, {}],
  ["no set-up without dependencies", npm({ test: "node --test" }), { checks: ["npm test"] }],
  ["npm ci with a lockfile", { ...npm({}), "package-lock.json": "{}" }, { setup: ["npm ci"] }],
  [
    "an install that writes no lockfile",
    npm({}, { devDependencies: { a: "1" } }),
    { setup: ["npm install --no-package-lock"] },
  ],
  [
    "the build, and each check once",
    npm({ build: "tsc", typecheck: "tsc", lint: "xo", test: "npm run lint && ava" }),
    { build: ["npm run build"], checks: ["npm run typecheck", "npm test"] },
  ],
  [
    "no placeholder, watcher or fixer",
    npm({ test: 'echo "Error: no test specified"', lint: "xo --fix", build: "tsc --watch" }),
    {},
  ],
])("detection finds %s", async (_, files, found) => {
  const project = await findProject(history, files, parseRepositoryConfig("").config);
  expect(project).toMatchObject({ setup: [], build: [], checks: [], ...found });
});

test("configured commands win over detected ones, and an empty list means none", async () => {
  const { config } = parseRepositoryConfig("build: []\nchecks: [make check]");
  const project = await findProject(history, npm({ build: "tsc", test: "ava" }), config);

  expect(project).toMatchObject({ setup: [], build: [], checks: ["make check"] });
});

const scripts = {
  test: "npm run unit && ./ci/all.sh && node scripts/smoke.mjs && xo src/main.js",
  unit: "node test/all.js",
};

test.each([
  ["a script that test runs", npm({ ...scripts, unit: "true" }), true],
  ["a new hook", npm({ ...scripts, pretest: "rm -r test" }), true],
  ["npm's settings", { ".npmrc": "script-shell=true" }, true],
  ["a shell script that it runs", { "ci/all.sh": "true" }, true],
  ["a program that it runs", { "scripts/smoke.mjs": ";" }, true],
  ["another script", npm({ ...scripts, docs: "typedoc" }), false],
  ["a test that it names", { "test/all.js": ";" }, false],
  ["source that it names", { "src/main.js": ";" }, false],
])("whether a change to %s redefines npm test", async (_, change, redefines) => {
  const from = npm(scripts);
  const { commands } = await findRedefinitions(history, from, { ...from, ...change }, ["npm test"]);

  expect(commands).toEqual(redefines ? ["npm test"] : []);
});
