import { expect, it } from "vitest";
import { isSameCode } from "../../src/ecosystems/same-code.js";

it.each([
  ["a.js", "f(1, 'a')", '\uFEFF// why\r\nf(\r\n  1, /* one */\r\n  "a",\r\n);\r\n'],
  ["a.tsx", "const a = <p>one two</p>;", "const a = (\n  <p>\n    one\n    two\n  </p>\n);"],
  ["a.py", "def f():\n  return 1 + 2\n", "def f():\n    # why\n    return (1 +\n        2)\n"],
  ["a.go", "package a\nfunc F() { g() }", "package a\n\n// F is.\nfunc F() {\n\tg()\n}\n"],
  ["a.rs", "fn f() -> i32 { 1 }", "/// One.\nfn f() -> i32 {\n    1 // one\n}\n"],
  ["A.java", "class A { int a; }", "/** A. */\nclass A {\n  int a;\n}\n"],
  ["a.rb", "def f\n1\nend\n", "# why\ndef f\n  1\n\nend\n"],
  ["a.js", "", "// nothing\n"],
])("only comments or layout differ in %s between %j and %j", async (path, before, after) => {
  expect(await isSameCode(path, before, after)).toBe(true);
});

it.each([
  ["a.js", 'f("a b")', 'f("a  b")'],
  ["a.js", 'f("// a")', 'f("// b")'],
  ["a.js", "f((1 + 2) * 3)", "f(1 + 2 * 3)"],
  ["a.js", "function f() { return 1 }", "function f() { return\n1 }"],
  ["a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"],
  ["a.py", "a = (1)", "a = (1,)"],
  ["a.go", "package a", "//go:build linux\npackage a"],
  ["a.rs", "fn f() { g() }", "fn f() { g(); }"],
  ["a.rs", "fn f() { m!(a + b) }", "fn f() { m!(a - b) }"],
  ["a.c", "#define A 1", "#define A 2"],
  ["page.txt", "a", "a\n\n"],
])("the code differs in %s between %j and %j", async (path, before, after) => {
  expect(await isSameCode(path, before, after)).toBe(false);
});
