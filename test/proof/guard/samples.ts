// One small test file for each ecosystem, for the guard's tests to edit.
import { findWeakenings } from "../../../src/proof/guard/weakenings.js";

export const FILES = {
  "test/cart.test.ts": `import { total } from "../src/cart.js";
describe("cart", () => {
  it("adds prices", () => {
    const sum = total([1, 2]);
    expect(sum).toBe(3);
    expect(label(sum)).toMatch(/^\\(3/);
  });
  it.each([[1, "one"], [2, "two"]])("names %d", (n, name) => {
    assert.equal(nameOf(n), name, "wrong name");
  });
});
`,
  "tests/test_cart.py": `import pytest

@pytest.mark.usefixtures("shop")
def test_adds():
    limit = 3
    assert total([1, 2]) == limit
    with pytest.raises(ValueError):
        total(None)

@pytest.mark.parametrize("n, name", [(1, "one"), (2, "two")])
def test_names(n, name):
    assert name_of(n) == name, "wrong name"
`,
  "cart_test.go": `package cart

func TestAdds(t *testing.T) {
	want := 3
	if got := Total(1, 2); got != want {
		t.Errorf("got %d", got)
	}
}

func TestNames(t *testing.T) {
	tests := []struct{ n int; name string }{
		{1, "one"},
		{2, "two"},
	}
	for _, tt := range tests {
		require.Equal(t, tt.name, NameOf(tt.n))
	}
}
`,
  "src/cart.rs": `pub fn total<'a>(prices: &'a [i32]) -> i32 { assert!(prices.len() < 9); prices.iter().sum() }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(total(&[1, 2]), 3, r#"a "}" sum"#);
    }
}
`,
  "src/test/java/CartTest.java": `class CartTest {
  @Test
  public void adds() {
    assertEquals(3, Cart.total(1, 2));
    assertThat(Cart.label(3)).isEqualTo("three");
  }
}
`,
  "package.json": `{ "scripts": { "test": "vitest run" }, "version": "1.0.0" }`,
  "tsconfig.json": `{ // options\n "compilerOptions": { "strict": true }, "include": ["src", "test"] }`,
  "vitest.config.ts": `export default defineConfig({ test: { coverage: { thresholds: { lines: 90 } } } });`,
  "eslint.config.js": `export default [{ rules: { eqeqeq: ["error", "always"] } }];`,
  "pyproject.toml": `[tool.pytest.ini_options]\naddopts = "-q"\n[tool.mypy]\nstrict = true\n[tool.ruff.lint]\nselect = ["E", "F"]\n`,
  "setup.cfg": "[coverage:report]\nfail_under = 90\n",
  ".golangci.yml": "linters:\n  enable: [errcheck, govet]\n",
  "Cargo.toml": `[lints.clippy]\nunwrap_used = "deny"\n`,
  "pom.xml":
    "<project><plugin><artifactId>maven-surefire-plugin</artifactId><configuration></configuration></plugin></project>",
  ".github/workflows/ci.yml":
    "jobs:\n  ci:\n    steps:\n      - run: go test ./...\n      - uses: upload\n",
  "test/__snapshots__/cart.test.ts.snap": 'exports[`label 1`] = `"three"`;\n',
  "testdata/total.json": '{\n  "total": 3\n}\n',
};

export const [JS, PYTHON, GO, RUST, JAVA] = Object.keys(FILES);

/** What the guard says when `from` becomes `to` in one of the files. */
export function afterEdit(path, from, to, taskText = "") {
  const before = FILES[path];
  const after = before.replaceAll(from, to);
  if (after === before) throw new Error(`${path} does not contain ${from}`);

  return findWeakenings({ files: [{ path, before, after }], taskText });
}
