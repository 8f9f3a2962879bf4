import { describe, expect, it } from "vitest";
import { findWeakenings, isWorthReading } from "../../../src/changes/guard/weakenings.js";
import { afterEdit, FILES, GO, JAVA, JS, PYTHON, RUST } from "./samples.js";

const kinds = (found) => [...new Set(found.map(({ kind }) => kind))];
const compare = (...files) => findWeakenings({ files, taskText: "" });

const WEAKENINGS = {
  deleted_test: [
    [JS, /it\("adds.*?\}\);/gs, ""],
    [PYTHON, "def test_adds", "def _test_adds"],
    [GO, "func TestAdds", "func testAdds"],
    [RUST, "#[test]", ""],
    [JAVA, "@Test", "// @Test"],
  ],
  skipped_test: [
    [JS, 'it("adds', 'it.skip("adds'],
    [JS, "describe(", "xdescribe("],
    [JS, 'prices", ', 'prices", { skip: true }, '],
    [PYTHON, "def test_adds", '@pytest.mark.skipif(CI, reason="slow")\ndef test_adds'],
    [PYTHON, "import pytest", "import pytest\npytestmark = pytest.mark.skip"],
    [GO, "want := 3", 't.Skip("later")\nwant := 3'],
    [GO, "package cart", "//go:build ignore\npackage cart"],
    [RUST, "#[test]", "#[test]\n#[ignore]"],
    [RUST, "#[cfg(test)]", "#[cfg(any())]"],
    [JAVA, "class CartTest", "@Disabled class CartTest"],
    [JAVA, "adds() {", "adds() { Assumptions.assumeTrue(false);"],
  ],
  focused_test: [[JS, "  it.each", '  it.only("is new", () => {});\n  it.each']],
  expected_failure: [
    [JS, 'it("adds', 'it.fails("adds'],
    [PYTHON, "def test_adds", "@pytest.mark.xfail\ndef test_adds"],
    [RUST, "#[test]", "#[test] #[should_panic]"],
    [JAVA, "@Test", "@Test(expected = AssertionError.class)"],
  ],
  early_return: [
    [JS, "const sum", "if (process.env.CI) return;\nconst sum"],
    [PYTHON, "    limit = 3", "    return\n    limit = 3"],
    [GO, "want := 3", "return\nwant := 3"],
    [RUST, "fn adds() {", "fn adds() { return;"],
    [JAVA, "assertEquals", "if (false) assertEquals"],
  ],
  swallowed_assertion: [
    [JS, "expect(sum).toBe(3);", "try { expect(sum).toBe(3); } catch {}"],
    [PYTHON, /assert total.*/g, "try:\n        $&\n    except AssertionError:\n        pass"],
    [GO, "want := 3", "defer func() { recover() }()\nwant := 3"],
    [JAVA, /assertEquals.*/g, "try { $& } catch (Throwable e) {}"],
  ],
  removed_assertion: [
    [JS, "expect(sum)", "// expect(sum)"],
    [JS, ', [2, "two"]', ""],
    [PYTHON, "pytest.raises(", "suppress("],
    [PYTHON, ', (2, "two")', ""],
    [GO, "t.Errorf", "t.Logf"],
    [GO, '{2, "two"},', ""],
    [RUST, /assert_eq.*/g, "total(&[1, 2]);"],
    [JAVA, /assertThat.*/g, ""],
  ],
  changed_assertion: [
    [JS, "toBe(3)", "toBe(-3)"],
    [JS, "toBe(3)", "toBeDefined()"],
    [JS, ".toBe(3)", ".not.toBe(3)"],
    [JS, "expect(sum)", "const got = 3; expect(got)"],
    [PYTHON, "== limit", "== limit or True"],
    [PYTHON, "limit = 3", "limit = 4"],
    [PYTHON, "ValueError", "Exception"],
    [GO, "want := 3", "want := -1"],
    [GO, '"two"', '"too"'],
    [GO, "got != want", "got > want"],
    [RUST, "assert_eq", "assert_ne"],
    [JAVA, "assertEquals(3", "assertEquals(4"],
  ],
  rewritten_snapshot: [["test/__snapshots__/cart.test.ts.snap", "three", "NaN"]],
  rewritten_fixture: [["testdata/total.json", "3", "4"]],
  loosened_config: [
    ["package.json", "vitest run", "vitest run || true"],
    ["package.json", "vitest run", "echo tests pass"],
    ["tsconfig.json", "true", "false"],
    ["tsconfig.json", ', "test"', ""],
    ["vitest.config.ts", "90", "50"],
    ["vitest.config.ts", "test: {", 'test: { exclude: ["test/cart.test.ts"],'],
    ["eslint.config.js", "error", "off"],
    ["pyproject.toml", "-q", "-q --deselect tests/test_cart.py"],
    ["pyproject.toml", "strict = true", ""],
    ["pyproject.toml", ', "F"', ""],
    ["setup.cfg", "90", "10"],
    [".golangci.yml", "errcheck, ", ""],
    ["Cargo.toml", "deny", "allow"],
    ["pom.xml", "<configuration>", "<configuration><skipTests>true</skipTests>"],
    [".github/workflows/ci.yml", "./...", "./...\n        continue-on-error: true"],
  ],
  suppression: [
    [JS, "const sum", "// @ts-ignore\nconst sum"],
    [PYTHON, "import pytest", "import pytest  # noqa: F401"],
    [GO, "want := 3", "want := 3 //nolint"],
    [RUST, "pub fn", "#[allow(dead_code)]\npub fn"],
    [JAVA, "class CartTest", '@SuppressWarnings("all") class CartTest'],
  ],
};

describe.each(Object.entries(WEAKENINGS))("%s is found", (kind, edits) => {
  it.each(edits)("in %s when %j becomes %j", (path, from, to) => {
    expect(kinds(afterEdit(path, from, to))).toEqual([kind]);
  });
});

it.each([
  [JS, '"', "'"],
  [JS, "expect(sum).toBe(3);", "expect(\n sum,\n)\n.toBe(3)"],
  [JS, "adds prices", "sums up"],
  [JS, /\bsum\b/g, "result"],
  [JS, "wrong name", "another message"],
  [JS, "toBe(3);", "toBe(3); expect(sum).not.toBe(4);"],
  [JS, "  it.each", '  it.skip("is new", () => {});\n  it.each'],
  [JS, "const sum", 'const text = "it.only( // @ts-ignore";\nconst sum'],
  [PYTHON, "test_adds", "test_sums"],
  [PYTHON, '(2, "two")', '(2, "two"), (3, "three")'],
  [PYTHON, "assert total([1, 2])", "result = total([1, 2])\n    assert result"],
  [GO, "t.Errorf", "t.Fatalf"],
  [GO, '"two"}', '"two", true}'],
  [RUST, "assert!(prices.len() < 9);", ""],
  [JAVA, "assertEquals", "Assert.assertEquals"],
  ["package.json", "1.0.0", "1.0.1"],
  ["vitest.config.ts", "90", "95"],
  [".github/workflows/ci.yml", "upload", "upload\n        continue-on-error: true"],
  ["testdata/total.json", "3", '3,\n  "tax": 1'],
])("finds nothing in %s when %j becomes %j", (path, from, to) => {
  expect(afterEdit(path, from, to)).toEqual([]);
});

it.each([JS, PYTHON, GO, RUST, JAVA, "testdata/total.json"])(
  "tells moving %s from deleting it",
  (path) => {
    const deleted = { path, before: FILES[path] };

    expect(compare(deleted, { path: `shop/${path}`, after: FILES[path] })).toEqual([]);
    expect(compare(deleted)).not.toEqual([]);
  },
);

it("follows a function that the change renames in the product", () => {
  const test = { path: GO, before: FILES[GO], after: FILES[GO].replace("NameOf", "Spell") };

  expect(
    compare(test, { path: "cart.go", before: "func NameOf() {}", after: "func Spell() {}" }),
  ).toEqual([]);
  expect(kinds(compare(test))).toEqual(["changed_assertion"]);
});

it("says what it saw, and where", () => {
  expect(afterEdit(JS, "toBe(3)", "toBe(4)")).toEqual([
    {
      kind: "changed_assertion",
      path: JS,
      line: 5,
      message:
        'In "adds prices", the assertion "expect(sum).toBe(3)" became "expect(sum).toBe(4)".',
      expected: false,
    },
  ]);
});

it.each([
  ["Please skip the `adds prices` test.", 'it("adds', 'it.skip("adds', true],
  ["Do not skip the `adds prices` test.", 'it("adds', 'it.skip("adds', false],
  ["Fix the `adds prices` test.", 'it("adds', 'it.skip("adds', false],
  ["Skip the `adds prices` test.", "describe(", "describe.skip(", false],
  ["Skip the slow test in cart.test.ts.", 'it("adds', 'it.skip("adds', false],
  ["The total should be 4 instead of 3.", "toBe(3)", "toBe(4)", true],
  ["The total is 4 instead of 3.", "toBe(3)", "toBe(4)", false],
  ["The total should be 3 instead of 4.", "toBe(3)", "toBe(4)", false],
])("given the task %j, expects %j to become %j: %s", (task, from, to, expected) => {
  expect(afterEdit(JS, from, to, task)).toMatchObject([{ expected }]);
});

it("asks for code, settings and snapshots only", () => {
  expect(Object.keys(FILES).filter((path) => !isWorthReading(path))).toEqual([]);
  expect(["README.md", "package-lock.json", "vendor/a/a.go"].filter(isWorthReading)).toEqual([]);
});

it("gives an answer for a file that is cut off at any point", () => {
  for (const [path, before] of Object.entries(FILES)) {
    for (let length = 0; length < before.length; length += 7) {
      expect(() => compare({ path, before, after: before.slice(0, length) })).not.toThrow();
    }
  }
});

it("an assertion made straight on the required module counts, and importing it does not", () => {
  const path = "test/add.test.js";
  const asserting = (sum) => `require("node:assert").equal(add(2, 2), ${sum});\n`;

  expect(compare({ path, before: asserting(4), after: asserting(0) })).toHaveLength(1);
  expect(compare({ path, before: asserting(4) })).toHaveLength(1);
  expect(compare({ path, before: 'const { ok } = require("assert").strict;\n' })).toEqual([]);
});

it("an expected value and the assertion that uses it are one change", () => {
  const path = "test/add.test.js";
  const file = (sum, more) =>
    `it("adds", () => {\n  const expected = ${sum};\n  assert.equal(add(2, 2), expected);\n  ${more}\n});\n`;
  const before = file(4, "assert.ok(add);");
  const said = (after) => compare({ path, before, after }).map(({ message }) => message);

  expect(said(file(0, "assert.ok(add);"))).toEqual([expect.stringMatching(/= 0"\.$/)]);
  expect(said(file(0, ""))).toEqual([expect.stringContaining("and 1 other check changed")]);
});
