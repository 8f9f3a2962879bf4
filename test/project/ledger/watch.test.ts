import { describe, expect, test } from "vitest";
import { namesEveryTest, unwrittenReports } from "../../../src/domain/ledger.js";
import { problemsOf, projectOf, resultsOf } from "./fixture.js";

const nodeTest = (body) => `const { test, describe } = require("node:test");
const assert = require("node:assert");
${body}`;

describe("node:test", () => {
  const TWO_FILES = {
    "a.test.js": nodeTest(`test("works", () => {}); test("works", () => assert.fail("no"));`),
    "b.test.js": nodeTest(`describe("cart", () => { test("works", () => {}); test.skip("ships"); });
      test("works", () => {});`),
  };

  test.each([
    "node --test | cat",
    "node --test --test-reporter=dot || true",
    "NODE_OPTIONS=--no-warnings node --test > /dev/null; true",
    "node a.test.js; node b.test.js",
  ])("tells tests of one name apart, and fails whatever the exit code: %s", async (command) => {
    const { run, checkout } = await projectOf(TWO_FILES);
    const seen = await run(command);

    expect(resultsOf(seen), seen.record.output).toEqual({
      "a.test.js > works": "passed",
      "a.test.js > works (occurrence 2)": "failed",
      "b.test.js > cart > works": "passed",
      "b.test.js > cart > ships": "skipped",
      "b.test.js > works": "passed",
    });
    expect(seen.ledger).toMatchObject({ source: "report", problems: [] });
    expect(seen.record).toMatchObject({ status: "failed", exitCode: 0, failingTests: ["works"] });
    expect((await checkout.snapshot()).pack).toBeUndefined();
  });

  test("a file that exits early has passed nothing, and a plain script is a test", async () => {
    const { run } = await projectOf({
      "quit.js": "process.exit(0);",
      "early.test.js": nodeTest(`require("./quit.js"); test("adds", () => {});`),
      "late.test.js": nodeTest(`test("quits", () => process.exit(0)); test("adds", () => {});`),
      "plain.test.js": "process.exit(0);",
      "script.test.mjs": 'import "./quit.js"; throw new Error("never reached");',
      "broken.test.js": nodeTest(`require("./absent.js");`),
    });
    const seen = await run("node --test");

    expect(resultsOf(seen)).toEqual({ "plain.test.js": "passed" });
    expect(seen.ledger.unloadable).toEqual(["broken.test.js"]);
    expect(seen.ledger.problems.map(({ message }) => message).sort()).toEqual([
      "node:test in early.test.js did not finish",
      "node:test in late.test.js did not finish",
      "node:test in script.test.mjs did not finish",
    ]);
  });

  test("tests see the project's environment, and a runner that they start is theirs", async () => {
    const { run } = await projectOf({
      "inner.js": nodeTest(`test("inner", () => assert.fail("meant to"));`),
      "a.test.js": nodeTest(`test("outer", () => {
        assert.doesNotMatch(JSON.stringify(process.env), /\\.forge-/);
        assert.equal(process.env.NODE_OPTIONS, "--no-warnings");
        const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
        const options = { env, stdio: "inherit" };
        require("node:child_process").spawnSync("node", ["--test", "inner.js"], options);
      });`),
    });
    const seen = await run('NODE_OPTIONS="$NODE_OPTIONS --no-warnings" node --test a.test.js');

    expect(resultsOf(seen), seen.record.output).toEqual({ "a.test.js > outer": "passed" });
    expect(seen.record.status).toBe("passed");
  });
});

describe("the output", () => {
  test("is read whole and redacted: 100,000 tests, among 200,000 blank lines", async () => {
    const { run } = await projectOf({ "a.txt": "" });
    const rows = (from, to) => `seq ${from} ${to} | sed 's/.*/test suite::case_& ... ok/'`;
    const seen = await run(
      `${rows(1, 50_000)}; echo 'test hunter2-secret ... FAILED'; ${rows(50_001, 99_999)}
      yes '' | head -200000; echo done`,
    );

    expect(seen.record).toMatchObject({ status: "failed", failingTests: ["[redacted]"] });
    expect(seen.record.totals).toEqual({ passed: 99_999, failed: 1, skipped: 0 });
    expect(seen.ledger).toMatchObject({ source: "output", problems: [] });
  });

  test("shows a runner that only counts, one that never ends, and none at all", async () => {
    const { run } = await projectOf({ "a.txt": "" });

    const counted = await run("echo 'test result: ok. 3 passed; 0 failed; 0 ignored'");
    expect(counted.ledger.unnamed.passed).toBe(3);
    expect(namesEveryTest(counted.ledger)).toBe(false);

    expect(problemsOf(await run("echo 'running 2 tests'"))).toEqual(["unfinished"]);
    expect(problemsOf(await run("sleep 100", { timeoutMs: 200 }))).toEqual(["unfinished"]);

    const missing = await run("no-such-program");
    expect(missing.ledger.source).toBe("none");
    expect(missing.record.output).toMatch(/^bash: line 1: no-such-program: command not found$/);
  });
});

describe("`reports`", () => {
  const XML = `\uFEFF<?xml version="1.0"?>\r\n<testsuites><testsuite name="Cart" file="spec/cart.rb">
    <testcase classname="Cart" name="adds &amp; sums"><system-out><![CDATA[<failure/>]]></system-out></testcase>
    <testcase classname="Cart" name="ships"><skipped/></testcase>
    <testcase classname="Cart" name="taxes"><failure message="1 &lt; 2">trace</failure></testcase>
    </testsuite></testsuites>`;
  const open = () => projectOf({ "sample.txt": XML }, { reports: ["out/**/*.xml"] });

  test("a file that a check writes gives its ledger, and no later check's", async () => {
    const { run } = await open();
    const tests = await run("mkdir -p out/unit; cp sample.txt 'out/unit/a b.xml'");
    const lint = await run("true");

    expect(resultsOf(tests)).toEqual({
      "spec/cart.rb > Cart.adds & sums": "passed",
      "spec/cart.rb > Cart.ships": "skipped",
      "spec/cart.rb > Cart.taxes": "failed",
    });
    expect(tests.record.status).toBe("failed");
    expect(lint.ledger.entries).toEqual([]);
    expect(unwrittenReports([tests.ledger, lint.ledger])).toEqual([]);
    expect(unwrittenReports([lint.ledger])).toMatchObject([{ kind: "stale_report" }]);
  });

  test("a missing or malformed file is a problem, and a link is not followed", async () => {
    const { run } = await open();

    const linked = await run("mkdir out; ln -s ../sample.txt out/a.xml");
    expect(unwrittenReports([linked.ledger])).toMatchObject([{ kind: "missing_report" }]);

    for (const write of ["head -c 200 sample.txt", ":", "echo '<project/>'"]) {
      expect(problemsOf(await run(`${write} > out/b.xml`)), write).toEqual(["malformed_report"]);
    }
  });

  test("a runner's own file does not count its tests a second time", async () => {
    const files = { "a.test.js": nodeTest(`describe("cart", () => test("adds", () => {}));`) };
    const { run } = await projectOf(files, { reports: ["*.xml"] });
    const seen = await run("node --test --test-reporter=junit > report.xml");

    expect(resultsOf(seen)).toEqual({ "a.test.js > cart > adds": "passed" });
    expect(seen.ledger.reports).toEqual([{ glob: "*.xml", state: "written" }]);
  });
});
