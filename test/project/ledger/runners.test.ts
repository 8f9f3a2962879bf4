// Each real runner, under the commands that projects give it.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { timedOutWords } from "../../../src/domain/evidence.js";
import { testNeeding } from "../../support/machine.js";
import { problemsOf, projectOf, resultsOf, sandboxes } from "./fixture.js";

const STORE = resolve("node_modules/.cache/runners");
const mayDownload = !!process.env.FORGE_TEST_SKIP_NOTHING;
const has = async (tool) => (await sandboxes.none.toolchains(tool)).length > 0;
const downloading = (what, available = true) =>
  testNeeding(`FORGE_TEST_SKIP_NOTHING to let it download ${what}`, mayDownload && available);

/** The runners are outside the checkout, where only an unconfined command can reach them. */
async function nodeProject(files, modules = `${STORE}/node_modules`) {
  if (!existsSync(`${modules}/.bin`)) {
    await execa("npm", ["install", "--no-save", "--prefix", STORE, "jest@30", "mocha@12"]);
  }

  const { run } = await projectOf(files, { kind: "none" });
  await run(`ln -s '${modules}' node_modules`);
  return (command) => run(`PATH=$PWD/node_modules/.bin:$PATH; ${command}`);
}

const SUITE = `describe("cart", () => {
  it("works", () => { if (/\\.forge-/.test(JSON.stringify(process.env))) throw new Error("seen"); });
  it("works", () => { throw new Error("no"); });
  it.skip("ships", () => {});
});`;
const JS_FILES = { "test/a.test.js": SUITE, "test/b.test.js": 'it("works", () => {});' };
const JS_RESULTS = {
  "test/a.test.js > cart > works": "passed",
  "test/a.test.js > cart > works (occurrence 2)": "failed",
  "test/a.test.js > cart > ships": "skipped",
  "test/b.test.js > works": "passed",
};

/** Stored baselines and CI logs name failures as the text does. */
function expectLedger(seen, results) {
  const failed = seen.read.tests.filter(({ status }) => status === "failed").map(({ id }) => id);

  expect(resultsOf(seen), seen.record.output).toEqual(results);
  expect(seen.ledger.problems).toEqual([]);
  expect(seen.record.failingTests.toSorted()).toEqual(failed.toSorted());
}

test("vitest keeps the config's reporters", async () => {
  const reporters = '["default", ["json", { outputFile: "own.json" }]]';
  const config = `export default { cacheDir: ".cache", test: { globals: true, reporters: ${reporters} } };`;
  const run = await nodeProject(
    { ...JS_FILES, "vitest.config.mjs": config },
    resolve("node_modules"),
  );

  expectLedger(await run("vitest run --configLoader native; cat own.json > /dev/null"), JS_RESULTS);
  expect((await run("test -s own.json")).record.status).toBe("passed");

  const stray = 'it("leaks", () => { Promise.reject(new Error("stray")); });';
  const leaking = await run(
    `echo '${stray}' > c.test.js; vitest run --configLoader native c.test | cat`,
  );
  expect(resultsOf(leaking)["c.test.js > Unhandled error > stray"]).toBe("failed");
});

downloading("jest")("jest is heard under the project's own NODE_OPTIONS", async () => {
  const run = await nodeProject({ ...JS_FILES, "package.json": "{}" });
  expectLedger(await run("NODE_OPTIONS=--experimental-vm-modules jest"), JS_RESULTS);

  const quitting = await run("echo 'process.exit(0)' > test/b.test.js; jest -i b.test");
  expect(problemsOf(quitting)).toEqual(["unfinished"]);
});

downloading("mocha")("mocha is heard under any reporter, restarted and in parallel", async () => {
  const run = await nodeProject({ ...JS_FILES, "package.json": "{}" });

  for (const flags of ["-R dot", "--expose-gc", "--parallel -j 2"]) {
    expectLedger(await run(`mocha ${flags}`), JS_RESULTS);
  }
  expect(problemsOf(await run("mocha --bail test/a.test.js"))).toEqual(["stopped_early"]);

  const quitting = await run("echo 'process.exit(0)' > test/b.test.js; mocha");
  expect(problemsOf(quitting)).toEqual(["unfinished"]);
});

downloading("mocha")("so is a Mocha from before version 4", async () => {
  const store = `${STORE}-old`;
  if (!existsSync(`${store}/node_modules/.bin`)) {
    await execa("npm", ["install", "--no-save", "--prefix", store, "mocha@3"]);
  }

  const run = await nodeProject({ ...JS_FILES, "package.json": "{}" }, `${store}/node_modules`);
  const { entries } = (await run("mocha --check-leaks")).ledger;
  expect(Object.fromEntries(entries.map(({ id, result }) => [id, result]))).toEqual(JS_RESULTS);
});

downloading("ava")("AVA names every test", async () => {
  const store = `${STORE}-ava`;
  if (!existsSync(`${store}/node_modules/.bin`)) {
    await execa("npm", ["install", "--no-save", "--prefix", store, "ava@6"]);
  }

  const suite = `const test = require("ava");
test("works", (t) => t.pass());
test("breaks", (t) => t.fail());`;
  const run = await nodeProject(
    { "test.js": suite, "package.json": "{}" },
    `${store}/node_modules`,
  );
  const { entries } = (await run("ava")).ledger;

  expect(Object.fromEntries(entries.map(({ id, result }) => [id, result]))).toEqual({
    works: "passed",
    breaks: "failed",
  });
});

const PYTHON_FILES = {
  "src/sitecustomize.py": "MARK = 1\n",
  "tests/__init__.py": "",
  "tests/test_cart.py": `import io, os, sys, unittest

class Cart(unittest.TestCase):
    def test_sees_its_own(self):
        self.assertEqual(sys.modules["sitecustomize"].MARK, 1)
        self.assertEqual(os.environ["PYTHONPATH"].split(":")[0], "src")
        self.assertNotIn(".forge-", repr([os.environ, sys.path]))

    def test_nests(self):
        inner = unittest.FunctionTestCase(lambda: 1 / 0)
        unittest.TextTestRunner(stream=io.StringIO()).run(unittest.TestSuite([inner]))

    def test_parts(self):
        for number in (1, 2):
            with self.subTest(number):
                self.assertEqual(number, 2)

    @unittest.skip("later")
    def test_ships(self):
        pass
`,
};
const pythonResults = (prefix) => ({
  [`${prefix}test_sees_its_own`]: "passed",
  [`${prefix}test_nests`]: "passed",
  [`${prefix}test_parts`]: "failed",
  [`${prefix}test_ships`]: "skipped",
});
const QUIT = "echo 'import os; os._exit(0)' > tests/test_quit.py";

testNeeding("python", await has("python"))("unittest names every test", async () => {
  const { run } = await projectOf(PYTHON_FILES, { tool: "python" });
  const command = "PYTHONPATH=src python3 -m unittest";

  expectLedger(await run(command), pythonResults("tests/test_cart.py > tests.test_cart.Cart."));
  expect(problemsOf(await run(`${QUIT}; ${command}`))).toEqual(["unfinished"]);
});

downloading("pytest", await has("python"))("pytest names every test", async () => {
  const target = `${STORE}/python`;
  if (!existsSync(target)) {
    await execa("python3", ["-m", "pip", "install", "--target", target, "pytest==9.*"]);
  }
  const { run } = await projectOf(PYTHON_FILES, { kind: "none", tool: "python" });
  const command = `PYTHONPATH='src:${target}' PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest -q`;

  expectLedger(await run(command), pythonResults("tests/test_cart.py::Cart::"));
  expect(problemsOf(await run(`${command} -x`))).toEqual(["stopped_early"]);

  const hanging = await projectOf(HANGS, { kind: "none", tool: "python" });
  expect(await untilStalled(hanging.run, command)).toMatch(/test_a.py::A::test_hangs was running/);
  expect(problemsOf(await run(`${QUIT}; ${command}`))).toEqual(["unfinished"]);
});

/** Runs the command until its test `hangs` is under way, and then loses patience. */
async function untilStalled(run, command) {
  const onlooker = {
    get patienceMs() {
      return isHanging ? 0 : 60_000;
    },
    onProgress(progress) {
      isHanging = /hangs/i.test(progress?.running ?? "");
    },
  };
  let isHanging = false;
  return timedOutWords((await run(command, { onlooker })).record);
}

const HANGS = {
  "test_a.py": `import time, unittest
class A(unittest.TestCase):
    def test_adds(self): pass
    def test_hangs(self): time.sleep(600)`,
  "go.mod": "module shop\n\ngo 1.20\n",
  "a_test.go": `package shop
import ("testing"; "time")
func TestAdds(t *testing.T) {}
func TestHangs(t *testing.T) { time.Sleep(time.Hour) }`,
};

for (const [tool, command, name] of [
  ["python", "python3 -m unittest", "test_a.A.test_hangs"],
  ["go", "go test ./...", "shop > TestHangs"],
]) {
  testNeeding(tool, await has(tool))(`a timeout of ${command} names the test`, async () => {
    const { run } = await projectOf(HANGS, { tool });

    expect(await untilStalled(run, command)).toBe(
      `timed out (1 test had passed, and ${name} was running)`,
    );
  });
}

testNeeding("go", await has("go"))("go test names every test, and prints as usual", async () => {
  const files = {
    "go.mod": "module shop\n\ngo 1.20\n",
    "bad/bad_test.go": "package bad\nvar x = absent\n",
    "cart_test.go": `package shop
import "testing"
func TestWorks(t *testing.T) { t.Log("quiet") }
func TestParts(t *testing.T) {
  t.Run("one", func(t *testing.T) { t.Error("loud") })
  t.Run("two", func(t *testing.T) { t.Skip() })
}`,
  };
  const { run } = await projectOf(files, { tool: "go" });
  const seen = await run("go test ./... | cat");

  expectLedger(seen, {
    "shop > TestWorks": "passed",
    "shop > TestParts": "failed",
    "shop > TestParts/one": "failed",
    "shop > TestParts/two": "skipped",
  });
  expect(seen.ledger.unloadable).toEqual(["shop/bad"]);
  expect(seen.record.output).toMatch(/--- FAIL: TestParts\/one .*\n +cart_test.go:5: loud/);
  expect(seen.record.output).not.toMatch(/quiet|=== RUN|"Action"/);
  expect((await run("go list .")).record.output).toBe("shop");

  const waiting = "func TestWaits(t *testing.T) { t.Parallel() }";
  const panics = 'func TestPanics(t *testing.T) { panic("no") }';
  const crashed = await run(
    `printf '\\n%s\\n' '${waiting}' '${panics}' >> cart_test.go; go test .`,
  );
  expect(resultsOf(crashed)).toMatchObject({ "shop > TestPanics": "failed" });
  expect(resultsOf(crashed)).not.toHaveProperty(["shop > TestWaits"]);
});

testNeeding("rust", await has("rust"))("cargo's tests are told apart by binary", async () => {
  const files = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": '#[test] fn works() { assert!(std::env::var("NODE_OPTIONS").is_err()); }',
    "src/main.rs": 'fn main() {}\n#[test] fn works() { panic!("no"); }',
  };
  const { run } = await projectOf(files, { tool: "rust" });

  expectLedger(await run("cargo test"), {
    "src/lib.rs > shop > works": "passed",
    "src/main.rs > shop > works": "failed",
  });
});
