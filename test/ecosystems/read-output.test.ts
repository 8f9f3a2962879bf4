// The samples are the tools' real output for a tiny project, with library stack frames left out.

import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MAX_ENTRIES } from "../../src/domain/ledger.js";
import { ECOSYSTEMS } from "../../src/ecosystems/index.js";
import { createOutputReader } from "../../src/ecosystems/read-output.js";
import { readTestOutput } from "../support/ledgers.js";

const ROOT = "/home/dev/shop";
const placesOf = (file) =>
  ECOSYSTEMS.map(({ name }) => new URL(`${name}/samples/${file}`, import.meta.url));
const sample = (name) => readFileSync(placesOf(`${name}.txt`).find(existsSync), "utf8");
const read = (name) => readTestOutput(sample(name), ROOT);
const ids = (output, status) =>
  output.tests.filter((test) => test.status === status).map(({ id }) => id);
const problems = (output) =>
  output.diagnostics.map(({ kind, path, line }) => `${kind} ${path}:${line}`);

describe("a failing test is named, placed and explained", () => {
  it.each([
    ["vitest", "test/cart.test.js > cart > adds prices", "test/cart.test.js", 6, 3],
    ["vitest-verbose", "test/cart.test.js > cart > adds prices", "test/cart.test.js", 6, 3],
    ["jest", "jest/cart.test.js > cart > total > adds prices", "jest/cart.test.js", 6, 4],
    ["jest-verbose", "jest/cart.test.js > cart > total > adds prices", "jest/cart.test.js", 6, 4],
    ["mocha", "cart > total > adds prices", "mocha/cart.test.js", 6, 2],
    ["mocha-dot", "cart > total > adds prices", "mocha/cart.test.js", 6, 2],
    ["node-tap", "cart > total > adds prices", "node/cart.test.js", 6, 3],
    ["node-spec", "cart > total > adds prices", "node/cart.test.js", 6, 3],
    ["node-tap", "node/plain.test.js", "node/plain.test.js", 1, 3],
    ["tap", "tap/cart.js > total", "tap/cart.js", 2, 1],
    ["tape", "total", "tape/cart.js", 2, 1],
    ["pytest", "tests/test_param.py::test_text[a - b]", "tests/test_param.py", 4, 3],
    ["pytest-verbose", "tests/test_cart.py::CartTest::test_adds", "tests/test_cart.py", 8, 3],
    ["unittest", "tests.test_cart.CartTest.test_adds", "tests/test_cart.py", 8, 2],
    ["unittest-verbose", "tests.test_cart.CartTest.test_adds", "tests/test_cart.py", 8, 2],
    ["go", "example.com/shop/cart > TestTotal/two_prices", "cart_test.go", 5, 2],
    ["go-verbose", "example.com/shop/cart > TestTotal/two_prices", "cart_test.go", 5, 2],
    ["cargo", "shop > tests::adds", "src/lib.rs", 8, 1],
    ["cargo-quiet", "tests::adds", "src/lib.rs", 8, 1],
    ["maven", "shop.CartTest.adds", "src/test/java/shop/CartTest.java", 5, 2],
  ])("in %s: %s", (name, id, path, line, failures) => {
    const output = read(name);

    expect(output.runners).toHaveLength(1);
    expect(ids(output, "failed")).toHaveLength(failures);
    expect(output.tests).toContainEqual({ id, status: "failed", path, line });
    expect(output.diagnostics.find(({ test }) => test === id)?.kind).toBe("assertion");
  });
});

it.each([
  ["vitest-verbose", "test/cart.test.js > cart > starts empty", "test/cart.test.js > cart > ships"],
  ["jest-verbose", "jest/cart.test.js > cart > starts empty", "jest/cart.test.js > cart > ships"],
  ["mocha", "cart > starts empty", "cart > ships"],
  ["node-tap", "node/fine.test.js", "cart > ships"],
  ["node-spec", "cart > starts empty", "cart > ships"],
  [
    "pytest-verbose",
    "tests/test_param.py::test_text[ok]",
    "tests/test_cart.py::CartTest::test_ships",
  ],
  [
    "unittest-verbose",
    "tests.test_cart.CartTest.test_empty",
    "tests.test_cart.CartTest.test_ships",
  ],
  ["go-verbose", "example.com/shop/ok > TestEmpty", "example.com/shop/cart > TestShips"],
  ["cargo", "shop > src/lib.rs - total", "shop > tests::ships"],
])("names the passing and skipped tests in %s", (name, passed, skipped) => {
  expect(ids(read(name), "passed")).toContain(passed);
  expect(ids(read(name), "skipped")).toEqual([skipped]);
});

it.each([
  ["vitest", "test/tax.test.js", "test/pad.test.js", "test/broken.test.js"],
  ["jest", "jest/tax.test.js", "jest/pad.test.js", "jest/broken.test.js"],
  ["node-tap", "node/tax.test.js", "node/pad.test.js", "node/broken.test.js"],
  ["node-spec", "node/tax.test.js", "node/pad.test.js", "node/broken.test.js"],
  ["pytest-collect", "tests/test_tax.py", "tests/test_pad.py", "tests/test_broken.py"],
  ["unittest", "tests/test_rate.py", "tests/test_pad.py", "tests/test_broken.py"],
])("says why %s could not load a file", (name, ...files) => {
  const { unloadable, diagnostics } = read(name);
  const kinds = files.map((file) => diagnostics.find(({ path }) => path === file)?.kind);

  expect(unloadable).toEqual(expect.arrayContaining(files));
  expect(kinds).toEqual(["missing_code", "missing_dependency", "syntax"]);
});

it.each(["vitest", "jest", "mocha", "node-tap", "node-spec", "pytest", "unittest"])(
  "sees in %s that a test calls a function that does not exist",
  (name) => {
    expect(read(name).diagnostics.find(({ test }) => test?.includes("discount"))?.kind).toBe(
      "missing_code",
    );
  },
);

const TSC = [
  "missing_code src/a.ts:1",
  "missing_code src/a.ts:2",
  "missing_dependency src/a.ts:3",
  "type src/a.ts:4",
];
const JAVA = "src/test/java/shop/TaxTest.java";

it.each([
  ["tsc", TSC, []],
  ["tsc-pretty", TSC, []],
  ["eslint", ["syntax mocha/broken.test.js:1", "lint src/lint.js:1"], []],
  ["biome", ["lint src/a.ts:4", "lint src/a.ts:5"], []],
  ["ruff", ["lint shop/cart.py:1", "lint shop/cart.py:1"], []],
  ["ruff-concise", ["lint shop/cart.py:1", "lint shop/cart.py:1"], []],
  [
    "mypy",
    [
      "missing_dependency tests/test_pad.py:1",
      "type shop/cart.py:3",
      "missing_code tests/test_rate.py:1",
    ],
    [],
  ],
  ["go-vet", ["lint v/v.go:3", "missing_code tax/tax_test.go:3"], []],
  ["go-setup", ["missing_dependency pad/pad_test.go:2"], ["example.com/shop/pad"]],
  ["mocha-load", ["missing_code mocha/tax.test.js:1"], ["mocha/tax.test.js"]],
  [
    "cargo-build",
    ["missing_dependency tests/tax.rs:1", "missing_code tests/tax.rs:2", "type tests/tax.rs:2"],
    ["tests/tax.rs"],
  ],
  ["javac", [`missing_dependency ${JAVA}:2`, `missing_code ${JAVA}:3`], [JAVA]],
  ["maven-build", [`missing_dependency ${JAVA}:2`, `missing_code ${JAVA}:3`], [JAVA]],
])("sorts the errors of %s", (name, expected, unloadable) => {
  expect(problems(read(name))).toEqual(expected);
  expect(read(name)).toMatchObject({ tests: [], unloadable });
});

it("reads several tools in one output as it reads each alone", () => {
  const names = [
    "tsc",
    "tape",
    "vitest",
    "mocha",
    "jest-verbose",
    "node-spec",
    "pytest",
    "eslint",
    "go",
    "cargo",
    "maven",
    "unittest",
  ];
  const together = readTestOutput(names.map(sample).join(""), ROOT);
  const alone = names.map(read);

  for (const status of ["failed", "passed", "skipped"]) {
    expect(new Set(ids(together, status))).toEqual(
      new Set(alone.flatMap((each) => ids(each, status))),
    );
  }
  expect(new Set(problems(together))).toEqual(new Set(alone.flatMap(problems)));
  expect(together.totals).toEqual({ passed: 15, failed: 28, skipped: 8 });
});

it.each(["node-tap", "node-spec"])("gives the same ids for %s in another folder", (name) => {
  const elsewhere = sample(name).replaceAll(ROOT, "/srv/proof/base-41");
  expect(readTestOutput(elsewhere).tests).toEqual(readTestOutput(sample(name)).tests);
});

it("reads coloured lines with Windows line ends", () => {
  const lines = sample("jest").split("\n");
  expect(
    readTestOutput(lines.map((line) => `\u001b[31m${line}\u001b[0m\r`).join("\n"), ROOT),
  ).toEqual(read("jest"));
});

it("reports a missing program, and no runner", () => {
  expect(readTestOutput("> vitest run\n\nsh: 1: vitest: not found\n")).toMatchObject({
    runners: [],
    diagnostics: [{ kind: "missing_command" }],
  });
});

it("keeps a failure that comes after more passes than it can hold", () => {
  const reader = createOutputReader();
  for (let index = 0; index < MAX_ENTRIES + 100; index++) reader.push(`✔ case ${index} (0.1ms)`);
  reader.push("✖ the last (0.1ms)");

  const output = reader.finish();
  expect(ids(output, "failed")).toEqual(["the last"]);
  expect(ids(output, "passed")).toHaveLength(MAX_ENTRIES);
  expect(output.overflowed).toBe(true);
});
