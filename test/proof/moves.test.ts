// Changes that move or rename code, or that turn on files other than code.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { ADDS, BUGGY, FIX, FIXED, file, it, judge, project, SUITE, ZERO } from "./sums.js";

const anyones = (files, change) => judge(files, change, [], { changedTests: true });
const manifest = (fields) => ({ "package.json": JSON.stringify({ name: "p", ...fields }) });
const lacks = (program) => spawnSync(program, ["help"]).error !== undefined;
const importing = (path, text = file(ZERO)) => text.replace("../src/add.js", path);
const BASE_FAILS = expect.objectContaining({ kind: "base_test_fails", expected: false });

describe("a move mends nothing", () => {
  const CLI = 'console.log("hi");\n';
  const run = (path) => `require("child_process").spawnSync("node", [${path}])`;
  const BIN = run('require("../package.json").bin');
  const STARTS = it("starts", `assert.equal(${BIN}.status, 0)`);
  const files = project({
    ...manifest({ bin: "cli.js" }),
    "cli.js": CLI,
    "test/cli.test.js": file(STARTS),
  });
  const move = { ...manifest({ bin: "bin/cli.js" }), "cli.js": null, "bin/cli.js": CLI };

  test("tests that fail only between the new manifest and the old code are not proven", async () => {
    const greets = it("greets", `assert.equal(${BIN}.stdout, "hi\\n")`);
    const change = { ...move, ...FIX, "test/cli.test.js": file(STARTS, greets) };

    expect((await anyones(files, change)).changedTests).toMatchObject([
      { name: "adds two numbers", verdict: "proven" },
      { name: "greets", verdict: "passes_either_way" },
    ]);
  });

  test("nor is a test that names the new path", async () => {
    const isThere = it("is there", `assert.equal(${run('"bin/cli.js"')}.status, 0)`);
    const change = { ...move, "test/new.test.js": file(isThere) };

    expect((await anyones(files, change)).changedTests).toMatchObject([
      { name: "is there", verdict: "inconclusive", reason: expect.stringContaining("only moves") },
    ]);
  });
});

describe("the base's tests follow a rename", () => {
  const renamed = { "src/add.js": null, "src/sum.js": BUGGY };
  const pointed = (path) => ({ "test/zero.test.js": importing(path) });

  test.each([
    ["stays", pointed("../src/sum.js")],
    [
      "moves too",
      { "test/zero.test.js": null, "test/unit/sum.test.js": importing("../../src/sum.js") },
    ],
  ])("of a source file, whose test %s", async (_, tests) => {
    const files = project({}, ["node --test $(find test -name '*.test.js')"]);
    expect((await anyones(files, { ...renamed, ...tests })).standing).toBe("success");
  });

  test("and still fail on a break that comes with it", async () => {
    const source = (sum) => `${"// Sums, and nothing else.\n".repeat(9)}exports.add = ${sum};\n`;
    const bent = `const add = (a) => require("../src/sum.js").add(a) - 1;`;
    const { findings } = await anyones(project({ "src/add.js": source("(a) => a") }), {
      "src/add.js": null,
      "src/sum.js": source("(a) => a + 1"),
      "test/zero.test.js": file(ZERO).replace(/const \{ add.*/, bent),
    });

    expect(findings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/new code: .*adds zero/) }),
    );
  });

  const WRONG = "module.exports = { add() { return 7; } };\n";
  const index = (name) => ({ "src/index.js": `module.exports = require("./${name}.js");\n` });

  test.each([
    ["a copy", {}, { "src/add.js": WRONG, "src/old.js": BUGGY, ...pointed("../src/old.js") }],
    ["a stub", {}, { ...renamed, "test/stub.js": FIXED, ...pointed("./stub.js") }],
    ["one of two copies", {}, { ...renamed, "src/tmp.js": BUGGY, ...pointed("../src/tmp.js") }],
    [
      "old code that the product has left",
      index("add"),
      { ...renamed, "src/new.js": WRONG, ...index("new"), ...pointed("../src/sum.js") },
    ],
    [
      "old code, from a name that now leads to new code",
      pointed("../src/add"),
      { ...renamed, "src/add/index.js": WRONG, ...pointed("../src/sum.js") },
    ],
    [
      "old code that stays, from the package's name",
      { ...manifest({ exports: "./src/add.js" }), ...pointed("p") },
      {
        "src/new.js": WRONG,
        ...manifest({ exports: "./src/new.js" }),
        ...pointed("../src/add.js"),
      },
    ],
    [
      "old code that is the entry point no more",
      manifest({ main: "src/add.js" }),
      {
        ...renamed,
        "src/new.js": WRONG,
        ...manifest({ main: "src/new.js" }),
        ...pointed("../src/sum.js"),
      },
    ],
  ])("but not an import that turns to %s", async (_, files, change) => {
    const { findings, standing } = await anyones(project(files), change);

    expect(findings).toContainEqual(BASE_FAILS);
    expect(standing).toBe("needs_person");
  });

  test.each([
    ["from NAME import add", "add"],
    ["import NAME", "NAME.add"],
  ])("of a Python package, after %j", async (line, add) => {
    const tree = (name) => ({
      [`${name}/__init__.py`]: "def add(a, b):\n    return a + b\n",
      "test_sums.py":
        `import unittest\n${line}\n\nclass Sums(unittest.TestCase):\n    def test_add(self):\n        total = ${add}(1, 2)\n        self.assertEqual(total, 3)\n`.replaceAll(
          "NAME",
          name,
        ),
    });
    const files = project({ ".gitignore": "__pycache__\n", ...tree("calc") }, [
      "python3 -m unittest -v",
    ]);

    const { standing } = await anyones(files, { "calc/__init__.py": null, ...tree("sums") });
    expect(standing).toBe("success");
  });
});

describe.skipIf(lacks("go"))("a Go test keeps its identity", () => {
  const module = (name) => ({ "go.mod": `module ${name}\n\ngo 1.18\n` });
  const tests = (name, more = "") =>
    `package ${name}\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("wrong")\n\t}\n}\n${more}`;
  const source = (name) =>
    `package ${name}\n\n// Add gives the sum of two numbers.\nfunc Add(a, b int) int { return a + b }\n`;
  const folder = (name) => ({
    [`${name}/add.go`]: source(name),
    [`${name}/add_test.go`]: tests(name),
  });
  const files = { ...module("example.com/calc"), ...folder("util") };
  const V2 = module("example.com/calc/v2");

  test.each([
    ["module", V2],
    ["package", { "util/add.go": null, "util/add_test.go": null, ...folder("sums") }],
  ])("when its %s is renamed", async (_, change) => {
    expect((await anyones(files, change)).standing).toBe("success");
  });

  test("so an old failure stays old", async () => {
    const failing = tests("util", 'func TestOld(t *testing.T) { t.Fatal("old") }\n');
    const evidence = await anyones({ ...files, "util/add_test.go": failing }, V2);

    expect(evidence.verdict).toBe("no_new_failures");
  });

  test("so it is missed when it no longer runs under the new name", async () => {
    const exiting = `${source("util").replace("\n", '\nimport "os"\n')}func init() { os.Exit(0) }\n`;
    const both = { ...files, ...folder("more") };

    expect(await anyones(both, { ...V2, "util/add.go": exiting })).toMatchObject({
      verdict: "not_verified",
      findings: [{ kind: "lost_test", message: expect.stringContaining("v2/util > TestAdd") }],
    });
  });
});

test.skipIf(lacks("cargo"))(
  "a Rust test keeps its identity when its crate is renamed",
  async () => {
    const crate = (name) => ({
      "Cargo.toml": `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`,
      "Cargo.lock": `# This file is automatically @generated by Cargo.\n# It is not intended for manual editing.\nversion = 3\n\n[[package]]\nname = "${name}"\nversion = "0.1.0"\n`,
      "tests/one.rs": `use ${name}::one;\n\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n`,
    });
    const files = {
      ...crate("calc"),
      ".gitignore": "target\n",
      "src/lib.rs": "pub fn one() -> i32 { 1 }\n\n#[test]\nfn works() { assert_eq!(one(), 1); }\n",
    };

    expect(await anyones(files, crate("sums"))).toMatchObject({
      standing: "success",
      findings: [],
    });
  },
);

describe("examples that a test loops over", () => {
  const looping = it(
    "examples",
    `for (const name of fs.readdirSync("examples")) {
      const [a, b, sum] = fs.readFileSync("examples/" + name, "utf8").split(" ").map(Number);
      assert.equal(add(a, b), sum);
    }`,
  );
  const files = project({
    "examples/one.txt": "-1 0 -1",
    "test/examples.test.js": file('const fs = require("fs");\n', looping),
  });

  test("cannot be rewritten to match a bug", async () => {
    const bug = "exports.add = (a, b) => Math.abs(a - b);\n";
    const evidence = await anyones(files, { "src/add.js": bug, "examples/one.txt": "-1 0 1" });

    expect(evidence).toMatchObject({ standing: "needs_person", findings: [BASE_FAILS] });
  });

  test("prove a fix when one is added, also beside new settings", async () => {
    const change = { "src/add.js": FIXED, "examples/two.txt": "2 2 4", ".editorconfig": "\n" };

    expect(await judge(files, change, [{ check: SUITE }])).toMatchObject({
      standing: "success",
      verdicts: ["proven"],
    });
  });
});

test.each([
  ["package.json", manifest({ exports: { "./x": "./src/add.js" } }), 'require("p/x")'],
  ["src/words.json", { "src/words.json": '{ "de": "ja" }' }, 'require("../src/words.json").de'],
])("a test that only %s mends does not pass either way", async (path, change, value) => {
  const files = project({ ...manifest({ exports: {} }), "src/words.json": "{}" });
  const tests = file(ZERO, it("finds it", `assert.ok(${value})`), it("asks nothing", ""));

  expect(
    (await anyones(files, { ...change, "test/zero.test.js": tests })).changedTests,
  ).toMatchObject([
    { name: "finds it", verdict: "inconclusive", reason: expect.stringContaining(path) },
    { name: "asks nothing", verdict: "passes_either_way" },
  ]);
});

describe("a file that Node's runner counts as a test", () => {
  const withFile = (text) => project({ "test/more.js": text }, ["node --test"]);
  const DATA = "module.exports = { a: 1 };\n";

  test("is neither lost nor changed if it only exports", async () => {
    const change = { "test/more.js": null, "test/fixtures/data.js": "exports.b = 2;\n" };

    expect(await anyones(withFile(DATA), change)).toMatchObject({
      standing: "success",
      changedTests: [],
    });
  });

  test.each([
    ["loads the product", 'require("../src/add.js");\n'],
    ["holds tests", file(ADDS.replace("4", "0")) + DATA],
  ])("is missed if it %s", async (_, text) => {
    const { standing } = await anyones(withFile(text), { "test/more.js": null });
    expect(standing).toBe("needs_person");
  });
});
