import { describe, expect, test } from "vitest";
import { definitionsOf } from "../../src/repomap/facts.js";
import { linkFiles } from "../../src/repomap/links.js";
import { purposeOf } from "../../src/repomap/purpose.js";
import { parseQuery } from "../../src/repomap/query.js";
import { rankFiles } from "../../src/repomap/rank.js";
import { createReader } from "../../src/repomap/reader.js";
import { renderRanking } from "../../src/repomap/render.js";
import { mapOf } from "./support.js";

async function outline(path, ...lines) {
  const { files } = await mapOf({ [path]: lines.join("\n") });
  return definitionsOf(files[0].facts).map(
    (it) => `${it.line} ${">".repeat(it.depth)}${it.signature}`,
  );
}

const linksOf = async (texts) => linkFiles((await mapOf(texts)).files);

describe("an outline", () => {
  test("of TypeScript has signatures and lines, and no bodies or values", async () => {
    expect(
      await outline(
        "a.ts",
        "// é𝒳 export function inComment() {}",
        "export async function load(",
        "  id: string,",
        "): Promise<Item> { function inner() {} }",
        'export const KEY = "a value";',
        "const twice = (n: number): number => n * 2;",
        "export class Cart<T> extends Base {",
        "  count = 0;",
        "  @logged() add(item: T): void {}",
        "}",
        "interface Store { get(id: string): Item; }",
      ),
    ).toEqual([
      "2 export async function load(id: string): Promise<Item>",
      "5 export const KEY",
      "6 const twice = (n: number): number",
      "7 export class Cart<T> extends Base",
      "9 >add(item: T): void",
      "11 interface Store",
      "11 >get(id: string): Item",
    ]);
  });

  test("of JavaScript has assigned functions, and what comes before a syntax error", async () => {
    expect(
      await outline(
        "a.js",
        'const fs = require("fs");',
        "exports.read = function (path) { return <p />; };",
        "count = 1;",
        "function broken( {",
      ),
    ).toEqual(["2 exports.read = function (path)"]);
  });

  test("of Python has decorated and conditional definitions", async () => {
    expect(
      await outline(
        "a.py",
        "LIMIT = 3",
        "@dataclass",
        "class Cart(Base):",
        "    async def add(self, item: Item) -> None:",
        "        # not part of the signature",
        "        pass",
        "if WINDOWS:",
        "    def home(): pass",
      ),
    ).toEqual([
      "1 LIMIT",
      "3 class Cart(Base)",
      "4 >async def add(self, item: Item) -> None",
      "8 def home()",
    ]);
  });

  test("of Go, Rust and Java has types with their methods", async () => {
    expect(
      await outline(
        "a.go",
        "package a",
        "type Cart struct {",
        "n int }",
        "func (c *Cart) Add(n int) error {}",
      ),
    ).toEqual(["2 type Cart struct", "4 func (c *Cart) Add(n int) error"]);
    expect(
      await outline(
        "a.rs",
        "pub struct Cart { n: u8 }",
        "impl Add for Cart {",
        "fn add(self) -> u8 {} }",
      ),
    ).toEqual(["1 pub struct Cart", "2 impl Add for Cart", "3 >fn add(self) -> u8"]);
    expect(
      await outline(
        "A.java",
        "public class A {",
        "@Override",
        "public int size() {}",
        "enum B { X; void f() {} } }",
      ),
    ).toEqual(["1 public class A", "3 >public int size()", "4 >enum B", "4 >>void f()"]);
  });

  test("is not made of a binary, minified or slow file, and the next file is read afresh", async () => {
    const read = createReader(-1);
    const facts = (text) => read("go", Buffer.from(text));

    expect(await facts("func a() {}\0")).toBeUndefined();
    expect(await read("words", Buffer.from("func a() {};".repeat(1000)))).toBeUndefined();
    expect(await facts("func slow() {}\n".repeat(1000))).toBeUndefined();
    expect(definitionsOf(await facts("func b() {}"))).toMatchObject([{ name: "b", line: 1 }]);
  });
});

test.each([
  ["lib/cart.rb", "source"],
  ["src/main/java/com/example/App.java", "source"],
  ["pkg/cart_test.go", "test"],
  ["examples/basic.py", "example"],
  ["README.md", "docs"],
  ["vite.config.ts", "config"],
  ["vendor/x/y.go", "generated"],
  ["package-lock.json", "generated"],
  ["logo.png", "other"],
])("%s has the purpose %s", (path, purpose) => {
  expect(purposeOf(path)).toBe(purpose);
});

describe("links", () => {
  test("in JavaScript follow relative paths, aliases and workspace packages", async () => {
    const links = await linksOf({
      "package.json": "{ broken",
      "core/package.json": '{ "name": "@shop/core", "main": "dist/api.js" }',
      "core/src/api.ts": 'export * from "./cart.js"; import "left-pad"; import "../../../out";',
      "core/src/cart.ts": "",
      "web/src/page.js": 'import "@shop/core"; import "@/ui"; const f = () => require("./lazy");',
      "web/src/ui/index.js": "",
      "web/src/lazy.js": "",
      "web/test/page.render.test.js": "",
      "web/test/fixtures/order.js": 'import "@shop/core";',
      "web/test/order.test.js": 'import "./fixtures/order.js";',
    });

    expect(links.importsOf("core/src/api.ts")).toEqual(["core/src/cart.ts"]);
    expect(links.importsOf("web/src/page.js")).toEqual([
      "core/src/api.ts",
      "web/src/ui/index.js",
      "web/src/lazy.js",
    ]);
    expect([...links.entryPoints]).toEqual(["core/src/api.ts"]);
    expect(links.testsOf("web/src/page.js")).toEqual(["web/test/page.render.test.js"]);
    expect(links.testsOf("core/src/cart.ts")).toEqual(["web/test/order.test.js"]);
    expect(links.testsOf("web/test/order.test.js")).toEqual(["web/test/order.test.js"]);
  });

  test("in Python follow absolute and relative imports, and put the namesake test first", async () => {
    const links = await linksOf({
      "pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"',
      "src/shop/__init__.py": "",
      "src/shop/cli.py": "import json\nfrom . import cart\nfrom .json import dump as d",
      "src/shop/cart.py": "",
      "src/shop/json.py": "",
      "tests/conftest.py": "import shop.cart",
      "tests/test_all.py": "from shop.cart import Cart",
      "tests/test_cart.py": "import json",
    });

    expect(links.importsOf("src/shop/cli.py")).toEqual(["src/shop/cart.py", "src/shop/json.py"]);
    expect(links.importsOf("tests/test_cart.py")).toEqual([]);
    expect(links.testsOf("src/shop/cart.py")).toEqual(["tests/test_cart.py", "tests/test_all.py"]);
    expect([...links.entryPoints]).toEqual(["src/shop/cli.py"]);
  });

  test("in Go, Rust and Java follow each language's modules", async () => {
    const links = await linksOf({
      "go.mod": "module example.org/shop\n",
      "main.go": 'package main\nimport (\n"fmt"\n"example.org/shop/cart"\n)\nfunc main() {}',
      "cart/cart.go": "package cart",
      "cart/total_test.go": "package cart",
      "rs/Cargo.toml": '[package]\nname = "my-shop"',
      "rs/src/lib.rs": "mod cart; mod tax;",
      "rs/src/cart/mod.rs": "use crate::{tax::Rate, Error}; use std::fmt;",
      "rs/src/tax.rs": "use super::cart::Cart;",
      "rs/tests/rates.rs": "use my_shop::tax::Rate;",
      "src/main/java/a/Cart.java": "package a;\nimport static a.b.Tax.rate;\nclass Cart {}",
      "src/main/java/a/b/Tax.java": "package a.b;\nclass Tax {}",
      "src/test/java/a/CartTest.java": "package a;\nclass CartTest {}",
    });

    expect(links.importersOf("cart/cart.go")).toEqual(["main.go"]);
    expect(links.testsOf("cart/cart.go")).toEqual(["cart/total_test.go"]);
    expect(links.importsOf("rs/src/cart/mod.rs")).toEqual(["rs/src/tax.rs", "rs/src/lib.rs"]);
    expect(links.importsOf("rs/src/tax.rs")).toEqual(["rs/src/cart/mod.rs"]);
    expect(links.testsOf("rs/src/tax.rs")).toEqual(["rs/tests/rates.rs"]);
    expect(links.testsOf("src/main/java/a/b/Tax.java")).toEqual(["src/test/java/a/CartTest.java"]);
    expect([...links.entryPoints]).toEqual(["main.go", "rs/src/lib.rs"]);
  });

  test("end at an import cycle that no test reaches", async () => {
    const links = await linksOf({ "a.js": 'import "./b.js"', "b.js": 'import "./a.js"' });
    expect(links.testsOf("a.js")).toEqual([]);
  });
});

describe("the ranking", () => {
  const SHOP = {
    "README.md": "Rate limits and headers",
    "src/a.js": "export function total(items) {}",
    "src/b.js": "export function parseHTTPHeaders(text) {}",
    "src/c.rb": "def rate_limit; end",
    "src/d.js": "export function round(amount) {}",
    "test/b.test.js": "parseHTTPHeaders('parsing a header')",
  };
  const best = async (goal, past) => rankFiles(await mapOf(SHOP, past), parseQuery(goal))[0].path;

  test("finds other forms of a word inside names, in any language, and source before tests", async () => {
    expect(await best("Fix the parsing of a header")).toBe("src/b.js");
    expect(await best("The rate limit is ignored")).toBe("src/c.rb");
  });

  test("puts a file that the task names first, whatever its purpose", async () => {
    expect(await best("Reword README.md.")).toBe("README.md");
  });

  test("learns from earlier commits what the code does not say", async () => {
    const past = [
      ["Tidy up", "src/a.js"],
      ["Fix invoices that are a cent off", "src/d.js"],
    ];
    expect(await best("Invoice is a cent off again", past)).toBe("src/d.js");
  });

  test("stays within its budget, and shows the definitions that the task names", async () => {
    const many = Array.from({ length: 40 }, (_, n) => `export function step${n}() {}`).join("\n");
    const files = Array.from({ length: 60 }, (_, n) => [`src/part${n}.js`, many]);
    const map = await mapOf({
      ...Object.fromEntries(files),
      "src/z.js": `${many}\nfunction refund(order) {}`,
    });

    for (const tokens of [10, 100, 1000]) {
      expect(renderRanking(map, parseQuery("refunds"), tokens).length).toBeLessThanOrEqual(
        tokens * 4,
      );
    }
    expect(renderRanking(map, parseQuery("refunds"), 200)).toMatch(
      /^61 files \(61 source\).*\nsrc\/z\.js \(source\)\n(?: {2}.*\n){5} {2}41: function refund\(order\)\n/,
    );
  });
});
