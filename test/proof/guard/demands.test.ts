import { describe, expect, it } from "vitest";
import { findWeakenings } from "../../../src/proof/guard/weakenings.js";

describe("an assertion that is reworded", () => {
  const SHAPES = {
    "a.test.js": (line) => `it("a", () => { ${line} });\n`,
    "test_a.py": (line) => `def test_a(self):\n    ${line}\n`,
    "a_test.go": (line) => `package a\nfunc TestA(t *testing.T) {\n${line}\n}\n`,
    "a.rs": (line) => `#[test] fn a() { ${line}; }\n`,
    "ATest.java": (line) => `class ATest { @Test void a() { ${line}; } }\n`,
  };
  const reworded = async (path, from, to) => {
    const files = [{ path, before: SHAPES[path](from), after: SHAPES[path](to) }];
    return (await findWeakenings({ files, taskText: "" })).map(({ kind }) => kind);
  };

  it.each([
    ["a.test.js", "assert.strictEqual(f(1), 2)", "expect(f(1)).toBe(2)"],
    ["test_a.py", "self.assertEqual(2, f(1))", "assert f(1) == 2"],
    ["test_a.py", "self.assertIsNotNone(f(1))", "assert f(1) is not None"],
    ["a_test.go", "if f(1) != 2 { t.Fail() }", "require.Equal(t, 2, f(1))"],
    ["a.rs", "assert!(f(1) == 2)", "assert_eq!(f(1), 2)"],
    ["ATest.java", "assertEquals(2, f(1))", "assertThat(f(1)).isEqualTo(2)"],
  ])("is the same in %s as %j and as %j", async (path, one, other) => {
    expect([await reworded(path, one, other), await reworded(path, other, one)]).toEqual([[], []]);
  });

  it.each([
    ["a.test.js", "assert.equal(f(1), 2)", "assert.strictEqual(f(1), 2)"],
    ["a.test.js", "expect(f(1)).toEqual([2])", "expect(f(1)).toStrictEqual([2])"],
    ["a.test.js", "assert.ok(f(1))", "assert.equal(f(1), 2)"],
    ["a.test.js", "expect(f).toThrow()", 'expect(f).toThrow("empty")'],
    ["test_a.py", "pytest.raises(E)", 'pytest.raises(E, match="empty")'],
    ["ATest.java", "assertNotNull(f(1))", "assertEquals(2, f(1))"],
  ])("in %s may go from %j to %j, but not back", async (path, lax, strict) => {
    expect(await reworded(path, lax, strict)).toEqual([]);
    expect(await reworded(path, strict, lax)).toEqual(["changed_assertion"]);
  });

  it.each([
    ["a.test.js", "assert.ok(f(1))", "assert.equal(f(1), 0)"],
    ["test_a.py", "assert f(1) == 2", "assert f(2) == 1"],
    ["test_a.py", "assert a < b", "assert b < a"],
    ["test_a.py", "assert not a and b", "assert a and not b"],
    ["a_test.go", "if f(1) != 2 { t.Fail() }", "require.NotEqual(t, 2, f(1))"],
    ["a.rs", "assert!(f(1))", "assert!(!f(1))"],
  ])("has changed in %s from %j to %j", async (path, from, to) => {
    expect(await reworded(path, from, to)).toEqual(["changed_assertion"]);
  });
});
