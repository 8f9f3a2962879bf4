import { expect, it } from "vitest";
import { findRemovals } from "../../../src/proof/guard/removals.js";

const said = async (...files) => (await findRemovals(files)).map(({ message }) => message);

it("names thirty functions that a comment replaced", async () => {
  const names = Array.from({ length: 30 }, (_, index) => `f${index}`);
  const before = names.map((name) => `export function ${name}() {}\n`).join("");

  expect(await said({ path: "src/a.js", before, after: "// ... unchanged\n" })).toEqual([
    expect.stringMatching(/^src\/a\.js loses 30 exports: f0, f1, .*f29\.$/),
    'src/a.js has less code than before, and the new comment "// ... unchanged".',
  ]);
});

it.each([
  ["a.ts", "export const a = 1;\nconst b = 2;", "", "a"],
  ["a.ts", "export function a() {}", "function a() {}", "a"],
  ["a.ts", "export class A { b() {} private c() {} }", "export class A {}", "A.b"],
  ["a.ts", "export class A { b() {} }", "", "A"],
  ["a.js", "function a() {}\nfunction b() {}\nexport { a };", "", "a"],
  ["a.js", "function a() {}\nmodule.exports = { a };", "", "a"],
  ["index.ts", 'export { a, b as c } from "./a.js";', 'export { a } from "./a.js";', "c"],
  [
    "a.js",
    "function a() {}\nmodule.exports = { a };",
    "function a() {}\nmodule.exports = {};",
    "a",
  ],
  ["a.js", "exports.a = function () {};", "", "a"],
  [
    "a.js",
    "module.exports = {\n  a() {},\n  b: () => 1,\n};",
    "module.exports = {\n  a() {},\n};",
    "b",
  ],
  ["a.py", "def a(): pass\ndef _b(): pass", "", "a"],
  ["a.go", "package a\nfunc A() {}\nfunc b() {}", "package a", "A"],
  ["a.rs", "impl A { pub fn b() {} fn c() {} }", "impl A {}", "A.b"],
  ["A.java", "public class A { public void b() {} void c() {} }", "public class A {}", "A.b"],
])("in %s, %j becoming %j loses %s", async (path, before, after, name) => {
  expect(await said({ path, before, after })).toEqual([`${path} loses 1 export: ${name}.`]);
});

it("an export that moves, or is passed on, is not removed", async () => {
  const before = "export function a() {}\n";

  expect(await said({ path: "a.js", before }, { path: "b.js", after: before })).toEqual([]);
  expect(await said({ path: "a.js", before, after: 'export { a } from "b";' })).toEqual([]);
  expect(await said({ path: "a.py", before: "def a(): pass", after: "from b import a" })).toEqual(
    [],
  );
  expect(await said({ path: "a.js", before, after: 'export * from "b";' })).toEqual([]);
  expect(await said({ path: "test/a.js", before })).toEqual([]);
});

it("a comment in place of a function's body is found, in any language, and one beside it is not", async () => {
  const before = "def total\n  prices.sum\nend\n";
  const edited = (to) => said({ path: "a.rb", before, after: before.replace("prices.sum", to) });

  expect(await edited("# same as before")).toHaveLength(1);
  expect(await edited("prices.sum # leaves prices unchanged")).toEqual([]);
});
