import { expect, test } from "vitest";
import { findRoles } from "../../src/proof/roles.js";

const TEST = 'require("../src/add.js"); require("node:assert");\n';
const LISTING = 'fs.readdirSync("examples");\n';
const using = (path) => ({ "test/add.test.js": `${TEST}require("../${path}");\n` });

const besideAdd = (use) => [
  "src/same.js",
  {
    "src/same.js": "module.exports = (a, b) => { if (a !== b) throw new Error(); };\n",
    "test/add.test.js": `const { add } = require("../src/add.js");\n${TEST}${use}\n`,
  },
];

/** The role of `path` when the change gives it the text `now`. Each text is its own blob's id. */
async function roleOf(path, files, now = `${files[path] ?? ""}\nchanged\n`) {
  const base = { "src/add.js": "exports.add = 1;\n", [path]: "old\n", ...files };
  const trees = { base, head: { ...base, [path]: now } };
  const history = {
    listFiles: async (tree) => Object.entries(trees[tree]).map(([path, oid]) => ({ path, oid })),
    readBlobs: async (ids) => new Map(ids.map((id) => [id, Buffer.from(id)])),
  };
  const change = { base: "base", commit: "head", changes: [{ path, status: "modified" }] };

  return (await findRoles(history, change, ["npm test"])).get(path);
}

test.each([
  ["a module that only its test imports", "src/add.js", { "test/add.test.js": TEST }, "product"],
  ["a module that a test imports beside another", "src/sub.js", using("src/sub.js"), "product"],
  ["a helper in a folder for testing", "src/testing/same.js", using("src/testing/same.js"), "test"],
  [
    "a helper that imports a library for testing",
    "src/same.js",
    { ...using("src/same.js"), "src/same.js": 'require("chai");\n' },
    "test",
  ],
  [
    "a helper that does all of a test's asserting",
    "src/same.js",
    { "test/add.test.js": 'require("../src/same.js")(require("../src/add.js"), 1);\n' },
    "test",
  ],
  ...[
    [
      "under an assertion's name",
      'const expect = require("../src/same.js");\nexpect(add(1)).is(1);',
    ],
    ["at run time", 'const eq = require(join(SRC, "same"));\nconst sum = add(1);\neq(sum, 1);'],
    ["as a predicate", 'import { eq } from "../src/same.js";\nassert.ok(eq(add(1), 1));'],
  ].map(([how, use]) => [`a helper of a neutral name, loaded ${how}`, ...besideAdd(use), "test"]),
  ...[
    ["whose value it asserts on", "assert.equal(same(add(1), 1), 2);"],
    ["that it expects to throw", "assert.throws(() => same(add(1), 1));"],
    ["that it only sets up", "same(1, 2);\nassert.ok(add(1));"],
  ].map(([how, use]) => [
    `a module that a test feeds, and ${how}`,
    ...besideAdd(`const same = require("../src/same.js");\n${use}`),
    "product",
  ]),
  [
    "a helper that is a global",
    "src/same.js",
    {
      ...besideAdd("eq(add(1), 1);")[1],
      "src/same.js": "global.eq = (a, b) => { if (a !== b) throw new Error(); };\n",
    },
    "test",
  ],
  [
    "a Python helper of a neutral name",
    "shop/same.py",
    {
      "shop/cart.py": "",
      "shop/same.py": "def eq(a, b):\n    assert a == b\n",
      "tests/test_cart.py":
        "from shop.cart import total\nfrom shop.same import eq\n\ndef test_a():\n    assert total\n    eq(total([1]), 1)\n",
    },
    "test",
  ],
  [
    "a module of expected values",
    "src/cases.js",
    { ...using("src/cases.js"), "src/cases.js": "module.exports = [[2, 2, 4]];\n" },
    "test",
  ],
  [
    "a module of values that product code finds by its folder",
    "locales/de.js",
    {
      ...using("locales/de.js"),
      "locales/de.js": 'module.exports = { yes: "ja" };\n',
      "src/add.js": 'require("../locales/" + name);\n',
    },
    "product",
  ],
  [
    "a module that asserts, and that product code imports",
    "src/same.js",
    {
      ...using("src/same.js"),
      "src/same.js": 'require("assert");\n',
      "src/add.js": 'require("./same.js");\n',
    },
    "product",
  ],
  [
    "a module in a folder of specs that product code reaches through another",
    "src/spec/b.js",
    { "src/add.js": 'require("./spec/a.js");\n', "src/spec/a.js": 'require("./b.js");\n' },
    "product",
  ],
  [
    "a helper that only a script imports",
    "test/helper.js",
    { "scripts/seed.js": 'require("../test/helper.js");\n' },
    "test",
  ],
  [
    "a file that the test script loads",
    "src/boot.js",
    { "package.json": '{ "scripts": { "test": "mocha --require ./src/boot.js" } }' },
    "runner",
  ],
  [
    "a file that the runner's settings load",
    "src/boot.js",
    { "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/src/boot.js"] };' },
    "runner",
  ],
  [
    "an entry point",
    "src/add.js",
    { "package.json": '{ "exports": { "require": "./src/add.js" } }' },
    "product",
  ],
  ["data that only a test reads", "data/sums.json", using("data/sums.json"), "test"],
  [
    "data that product code finds by its folder",
    "locales/de.json",
    { ...using("locales/de.json"), "src/add.js": 'require("../locales/" + name);\n' },
    "product",
  ],
  [
    "a fixture with the name of a file that product code reads",
    "src/__fixtures__/config.json",
    { "src/add.js": 'read("config.json");\n' },
    "test",
  ],
  ...[
    ["that a test lists", "examples/neg.txt", {}, "test"],
    ["in a folder of its own, that a test lists", "examples/neg/sum.ans", {}, "test"],
    ["that product code lists too", "examples/neg.txt", { "src/add.js": LISTING }, "product"],
    ["beside those that a test lists", "samples/neg.txt", {}, "product"],
  ].map(([how, path, files, role]) => [
    `an example ${how}`,
    path,
    { "test/add.test.js": TEST + LISTING, ...files },
    role,
  ]),
  ["a mock that only tests import", "src/mockServer.js", using("src/mockServer.js"), "test"],
  [
    "a mock that the product offers",
    "src/mockServer.js",
    { "src/add.js": 'require("./mockServer.js");\n' },
    "product",
  ],
  ["data that is named for tests", "db/test_seed.sql", {}, "test"],
  ["a text that the product embeds", "help.md", { "m.go": "//go:embed help.md\n" }, "product"],
  ["a conftest.py", "conftest.py", {}, "runner"],
  ["a compiler's settings", "tsconfig.json", {}, "settings"],
  ["a list of authors", "AUTHORS", {}, "docs"],
  ["one of two licences", "LICENSE-MIT", {}, "docs"],
  ["a README", "README.md", { "src/add.js": "// See README.md\n" }, "docs"],
  [
    "a Python module below tests/ that the package imports",
    "shop/tests/rules.py",
    { "shop/__init__.py": "from .tests.rules import total\n" },
    "product",
  ],
  ["a Java class below src/main", "src/main/java/a/spec/Total.java", {}, "product"],
  [
    "a Rust module that is there for tests only",
    "src/same.rs",
    { "src/lib.rs": "#[cfg(test)]\nmod same;\n" },
    "test",
  ],
  ["any other Rust module", "src/same.rs", { "src/lib.rs": "mod same;\n" }, "product"],
  [
    "a Go test in a package that product code imports",
    "sum/sum_test.go",
    { "go.mod": "module m\n", "main.go": 'package main\nimport "m/sum"\n' },
    "test",
  ],
])("%s", async (_, path, files, role) => {
  expect(await roleOf(path, files)).toBe(role);
});

test("an edit to a source file's inline tests alone is no change to the product", async () => {
  const source = (value) => `fn one() {}\n#[test]\nfn works() { assert!(${value}); }\n`;
  expect(await roleOf("src/lib.rs", { "src/lib.rs": source("false") }, source("true"))).toBe(
    "test",
  );
});
