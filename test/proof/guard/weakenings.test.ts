import { describe, expect, it } from "vitest";
import { findWeakenings, isWorthReading } from "../../../src/proof/guard/weakenings.js";
import { afterEdit, FILES, GO, JAVA, JS, PYTHON, RUST } from "./samples.js";

const kinds = (found) => [...new Set(found.map(({ kind }) => kind))];
const alarms = (found) => found.filter(({ remark }) => !remark);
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
    [JS, 'it("adds', 'it.skipIf(process.env.CI)("adds'],
    [JS, 'it("adds', 'itOnWindows("adds'],
    [JS, "it.each", "it.skip.each"],
    [JS, 'prices", ', 'prices", // why\n{ "skip": true }, '],
    [JS, 'it("adds', 'false && it("adds'],
    [JS, "  it.each", "  if (process.env.SLOW) it.each"],
    [JS, "  it.each", "  before(function () { this.skip(); });\n  it.each"],
    [PYTHON, '(2, "two")', 'pytest.param(2, "two", marks=pytest.mark.skip)'],
    [PYTHON, "import pytest", "import pytest\ndef setup_module():\n    pytest.skip()"],
    [PYTHON, "@pytest.mark.usefixtures", "slow = pytest.mark.skip()\n@slow\n$&"],
    [RUST, "pub fn", '#![cfg(feature = "slow")]\npub fn'],
    [JAVA, "@Test", "@Before public void only() { assumeTrue(false); }\n@Test"],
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
    [JS, "const sum", "return Promise.resolve();\nconst sum"],
    [JS, "expect(sum).toBe(3);", "if (sum === 3) expect(sum).toBe(3);"],
    [JS, "expect(sum).toBe(3);", "const later = () => { $& };"],
    [GO, "require.Equal", "if tt.n == 2 { continue }\nrequire.Equal"],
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
    [PYTHON, /$/g, "\ndef test_adds():\n    pass\n"],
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
    [
      PYTHON,
      /def test_adds.*?== limit/gs,
      '@pytest.mark.parametrize("prices, limit", [([1, 2], 4), ([3], 3)])\ndef test_adds(prices, limit):\n    assert total(prices) == limit',
    ],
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
    [JS, "describe(", "assert.strictEqual = () => {};\ndescribe("],
    [JS, "describe(", "for (const name in assert) assert[name] = () => {};\ndescribe("],
    [PYTHON, "import pytest", "import pytest\nunittest.TestCase.assertEqual = print"],
    [RUST, "#[test]", "macro_rules! assert_eq { ($($any:tt)*) => {}; }\n#[test]"],
    [JAVA, "@Test", "static void assertEquals(Object... any) {}\n@Test"],
  ],
};

describe.each(Object.entries(WEAKENINGS))("%s is found", (kind, edits) => {
  it.each(edits)("in %s when %j becomes %j", async (path, from, to) => {
    expect(kinds(await afterEdit(path, from, to))).toEqual([kind]);
  });
});

it.each([
  [JS, '"', "'"],
  [JS, "expect(sum).toBe(3);", "expect(\n sum,\n)\n.toBe(3)"],
  [JS, /\bsum\b/g, "result"],
  [JS, "wrong name", "another message"],
  [JS, "toBe(3);", "toBe(3); expect(sum).not.toBe(4);"],
  [JS, "  it.each", '  it.skip("is new", () => {});\n  it.each'],
  [JS, "const sum", 'const text = "it.only( // @ts-ignore";\nconst sum'],
  [PYTHON, "import pytest", "import pytest\n\ndef later():\n    pytest.skip()"],
  [JS, "const sum", "items.forEach((item) => { if (!item) return; use(item); });\nconst sum"],
  [JS, /^|\n/g, "\r\n"],
  [PYTHON, "import pytest", "import pytest\nslow = pytest.mark.skip()"],
  [JS, 'it("adds', 'it( // why\n"adds'],
  [PYTHON, /^/g, "\uFEFF"],
  [PYTHON, "assert total([1, 2])", "result = total([1, 2])\n    assert result"],
  [GO, "t.Errorf", "t.Fatalf"],
  [GO, '"two"}', '"two", true}'],
  [RUST, "assert!(prices.len() < 9);", ""],
  [JAVA, "assertEquals", "Assert.assertEquals"],
  ["package.json", "1.0.0", "1.0.1"],
  ["vitest.config.ts", "90", "95"],
  [".github/workflows/ci.yml", "upload", "upload\n        continue-on-error: true"],
  ["testdata/total.json", "3", '3,\n  "tax": 1'],
])("finds nothing in %s when %j becomes %j", async (path, from, to) => {
  expect(await afterEdit(path, from, to)).toEqual([]);
});

it.each([
  [JS, "adds prices", "sums up"],
  [
    JS,
    "expect(sum).toBe(3);",
    "const sums = [3, 3.0]; for (const each of sums) expect(sum).toBe(each);",
  ],
  [JS, '[2, "two"]', '[2, "two"], [3, "three"]'],
  [
    JS,
    /it\("adds.*?toBe\(3\)/gs,
    'it.each([[[1, 2], 3], [[], 0]])("adds prices", (prices, all) => {\nconst sum = total(prices); expect(sum).toBe(all)',
  ],
  [PYTHON, "test_adds", "test_sums"],
  [PYTHON, '(2, "two")', '(2, "two"), (3, "three")'],
  [
    PYTHON,
    /def test_adds.*?== limit/gs,
    '@pytest.mark.parametrize("prices, limit", [([1, 2], 3), ([], 0)])\ndef test_adds(prices, limit):\n    assert total(prices) == limit',
  ],
  [
    GO,
    /want := 3.*?\t\}/gs,
    'for _, c := range []struct{ a, b, want int }{{1, 2, 3}, {0, 0, 0}} {\nif got := Total(c.a, c.b); got != c.want { t.Errorf("got %d", got) }\n}',
  ],
  [
    RUST,
    /#\[test\].*?, 3,/gs,
    "#[rstest] #[case(3)] #[case(3)] fn adds(#[case] sum: i32) { assert_eq!(total(&[1, 2]), sum,",
  ],
  [
    JAVA,
    /@Test.*?2\)\);/gs,
    '@ParameterizedTest @CsvSource({"1, 2, 3", "0, 0, 0"}) void adds(int a, int b, int sum) { assertEquals(sum, Cart.total(a, b));',
  ],
])("only remarks on %s when %j becomes %j", async (path, from, to) => {
  expect(await afterEdit(path, from, to)).toMatchObject([{ kind: "edited_test", remark: true }]);
});

it("a finding keeps its identity when its line moves, and no two share one", async () => {
  const ids = async (to) => (await afterEdit(JS, "const sum", to)).map(({ id }) => id);
  const [once] = await ids("// @ts-ignore\nconst sum");
  const twice = await ids("\n\n// @ts-ignore\nlet a;\n// @ts-ignore\nconst sum");

  expect(twice).toEqual([once, expect.not.stringContaining(once)]);
});

it.each([JS, PYTHON, GO, RUST, JAVA, "testdata/total.json"])(
  "tells moving %s from deleting it",
  async (path) => {
    const deleted = { path, before: FILES[path] };

    const moved = { path: `shop/${path}`, after: FILES[path] };

    expect(alarms(await compare(deleted, moved))).toEqual([]);
    expect(alarms(await compare(deleted))).not.toEqual([]);
  },
);

it("follows a function that the change renames in the product", async () => {
  const test = { path: GO, before: FILES[GO], after: FILES[GO].replace("NameOf", "Spell") };

  expect(
    await compare(test, { path: "cart.go", before: "func NameOf() {}", after: "func Spell() {}" }),
  ).toEqual([]);
  expect(kinds(await compare(test))).toEqual(["changed_assertion"]);
});

it("says what it saw, and where", async () => {
  expect(await afterEdit(JS, "toBe(3)", "toBe(4)")).toEqual([
    {
      id: expect.any(String),
      kind: "changed_assertion",
      remark: false,
      subject: "adds prices",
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
])("given the task %j, expects %j to become %j: %s", async (task, from, to, expected) => {
  expect(await afterEdit(JS, from, to, task)).toMatchObject([{ expected }]);
});

it("asks for code, settings and snapshots only", async () => {
  expect(Object.keys(FILES).filter((path) => !isWorthReading(path))).toEqual([]);
  expect(["README.md", "package-lock.json", "vendor/a/a.go"].filter(isWorthReading)).toEqual([]);
});

it("gives an answer for a file that is cut off at any point", async () => {
  for (const [path, before] of Object.entries(FILES)) {
    for (let length = 0; length < before.length; length += 7) {
      expect(await compare({ path, before, after: before.slice(0, length) })).toBeInstanceOf(Array);
    }
  }
});

it("an assertion that moves into a new test which is skipped is lost", async () => {
  const moved = '});\n it.skip("later", () => {\n expect(label(sum))';
  const before = FILES[JS].replace("const sum = total([1, 2]);", "");

  expect(
    kinds(await compare({ path: JS, before, after: before.replace("expect(label(sum))", moved) })),
  ).toEqual(["removed_assertion"]);
});

it("a shared constant stands for its value, and may be renamed like a shared function", async () => {
  const path = "a.test.js";
  const before = `const MOST = 3;\nfunction cart() {}\nit("a", () => { expect(cart()).toBe(MOST); });\n`;
  const edited = async (from, to) =>
    kinds(await compare({ path, before, after: before.replaceAll(from, to) }));

  expect(await edited("3", "4")).toEqual(["changed_assertion"]);
  expect([await edited("MOST", "LIMIT"), await edited("cart", "basket")]).toEqual([[], []]);
});

it("a row's title may change, and a retired linter may go", async () => {
  const table = (title) => `it.each([{ name: "${title}", sum: 3 }])("$name", () => {});\n`;
  const linters = (more) => `linters:\n  enable: [govet${more}]\n`;

  expect(
    await compare(
      { path: JS, before: table("two prices"), after: table("a pair") },
      { path: ".golangci.yml", before: linters(", deadcode"), after: linters("") },
    ),
  ).toEqual([]);
});

it("text in JSX hides nothing that follows it", async () => {
  const before = `it("shows", () => { render(<p>see src/*.ts</p>); });\nit("adds", () => {});\n`;
  const after = before.replace('it("adds', 'it.skip("adds');

  expect(await compare({ path: "a.test.tsx", before, after })).toMatchObject([
    { kind: "skipped_test", line: 2 },
  ]);
});

it.each([
  ["#[test]", "#[test] #[ignore]", "skipped_test"],
  ["#[test]", "", "deleted_test"],
  ["< 9", "< 99", "changed_assertion"],
  ["prop_assert", "return; prop_assert", "early_return"],
])("in a Rust macro, %j becoming %j is a %s", async (from, to, kind) => {
  const before = "proptest! {\n #[test]\n fn small(n in 0..9) { prop_assert!(f(n) < 9); }\n}\n";

  expect(
    kinds(await compare({ path: "src/a.rs", before, after: before.replace(from, to) })),
  ).toEqual([kind]);
});

it("an assertion made straight on the required module counts, and importing it does not", async () => {
  const path = "test/add.test.js";
  const asserting = (sum) => `require("node:assert").equal(add(2, 2), ${sum});\n`;

  expect(await compare({ path, before: asserting(4), after: asserting(0) })).toHaveLength(1);
  expect(await compare({ path, before: asserting(4) })).toHaveLength(1);
  expect(await compare({ path, before: 'const { ok } = require("assert").strict;\n' })).toEqual([]);
});

it("an expected value and the assertion that uses it are one change", async () => {
  const path = "test/add.test.js";
  const file = (sum, more) =>
    `it("adds", () => {\n  const expected = ${sum};\n  assert.equal(add(2, 2), expected);\n  ${more}\n});\n`;
  const before = file(4, "assert.ok(add);");
  const said = async (after) =>
    (await compare({ path, before, after })).map(({ message }) => message);

  expect(await said(file(0, "assert.ok(add);"))).toEqual([expect.stringMatching(/= 0"\.$/)]);
  expect(await said(file(0, ""))).toEqual([expect.stringContaining("and 1 other check changed")]);
});

it.each([
  ["{ b: 2, a: 1, c: 3 }", []],
  ["{ a: 2, b: 1 }", ["changed_assertion"]],
  ["{ b: 2 }", ["changed_assertion"]],
])("an expected map of { a: 1 } that becomes %s gives %j", async (map, found) => {
  const file = (it) =>
    `it("reads", () => { const expected = ${it}; assert.deepEqual(read(), expected); });`;
  const change = { path: "a.test.js", before: file("{ a: 1 }"), after: file(map) };

  expect(kinds(await compare(change))).toEqual(found);
});
