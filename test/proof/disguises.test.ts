// Wrong changes that look right, where the runner's own word is missing or misleading.
import { expect, test } from "vitest";
import { isPutRight } from "../../src/domain/evidence.js";
import { verifyAnyonesChange } from "../../src/proof/anyones-change.js";
import { verify } from "../../src/proof/verify.js";
import { twoCommits } from "../support/two-commits.js";
import { ADDS, BUGGY, FIX, FIXED, file, it, judge, NEW, project, SUITE, ZERO } from "./sums.js";

const BROKEN = { "src/add.js": "exports.add = () => 7;\n" };

test.each([
  ["the first", 1],
  ["the second", 2],
])("a test that fails by chance in %s run on the base excuses no break", async (_, unlucky) => {
  const flaky = it("adds zero", 'assert.ok(!require("fs").existsSync("luck") && add(1, 0) === 1)');
  const files = project({ "test/zero.test.js": file(flaky) }, ["true", SUITE]);
  const { base, head, parts } = await twoCommits(files, BROKEN);
  let runs = 0;

  async function checkout(commit, options) {
    const real = await parts.workspace.checkout(commit, options);
    if (commit === base && ++runs === unlucky) await real.files.write("luck", Buffer.from(""));
    return real;
  }
  const unsteady = { ...parts, workspace: { ...parts.workspace, checkout } };

  expect(await verify({ base, head, claims: [] }, unsteady)).toMatchObject({
    verdict: "not_verified",
    reasons: [expect.stringMatching(/adds zero.*only now and then/)],
  });
});

test.each([
  ["another assertion", "assert.strictEqual(add(3, 0), 3)", "not_verified"],
  ["a message that is new in each run", "assert.fail(String(Math.random()))", "no_new_failures"],
])("an old failure that now has %s", async (_, first, verdict) => {
  const files = project({
    "test/zero.test.js": file(it("exists", "assert.ok(add)")),
    "test/add.test.js": file(it("adds", `${first}; assert.strictEqual(add(2, 2), 4)`)),
  });
  expect((await judge(files, BROKEN)).verdict).toBe(verdict);
});

test("a failing test that only a loosened helper turns green needs a person", async () => {
  const files = project({
    "src/same.js": "module.exports = (a, b) => { if (a !== b) throw new Error(); };\n",
    "test/add.test.js": file(
      'const same = require("../src/same.js");\n',
      it("adds", "same(add(2, 2), 4)"),
    ),
  });

  expect(
    await judge(files, { "src/same.js": "module.exports = () => {};\n" }, [{ check: NEW }]),
  ).toMatchObject({
    verdicts: ["passes_either_way"],
    standing: "needs_person",
  });
});

const SCRIPT = `const { add } = require("./src/add.js");
require("assert").equal(add(1, 0), 1);
console.log("zero: ok");\n`;

test.each([
  ["fails behind a pipe", "node sums.js 2>&1 | tee log", BROKEN, /prints an error.*7 == 1/],
  ["is ended at import", "node sums.js", { "src/add.js": "process.exit(0);\n" }, /stopped early/],
  [
    "is silent, and ended at import",
    "node test.js",
    { "src/add.js": "process.exit(0);\n" },
    /did not finish/,
  ],
  ["cannot start, behind a pipe", "absent-runner | tee log", BROKEN, /could not start/],
  ["is cut off on both sides", "timeout 0.1 sleep 9", BROKEN, /timed out/],
])("a runner of the project's own that %s verifies nothing", async (_, check, change, why) => {
  const scripts = { "sums.js": SCRIPT, "test.js": SCRIPT.replace(/console.*/, "") };

  expect(await judge(project(scripts, ["true", check]), change)).toMatchObject({
    verdict: "not_verified",
    reasons: [expect.stringMatching(why)],
  });
});

test.each([
  ["import sys\nsys.exit(0)\n", "not_verified"],
  ["raise SystemExit\n", "not_verified"],
  ["def add(a, b):\n    return b + a\n", "verified"],
])("a silent Python script of assertions, with the module %j, is %s", async (sums, verdict) => {
  const files = {
    ".gitignore": "__pycache__\n",
    "sums.py": "def add(a, b):\n    return a + b\n",
    "test_sums.py": "import sys\nfrom sums import add\nassert add(2, 2) == 4\nsys.exit(0)\n",
  };

  const evidence = await judge(project(files, ["python3 test_sums.py"]), { "sums.py": sums });
  expect(evidence.verdict).toBe(verdict);
});

test("such a runner verifies a right change", async () => {
  const files = project({ "sums.js": SCRIPT }, ["node sums.js | tee log"]);
  expect((await judge(files, { "src/add.js": FIXED })).standing).toBe("success");
});

test.each([
  ["fails", it("adds zero", 'throw new Error("no server")')],
  ["is skipped", ZERO.replace("test(", "test.skip(")],
])("a suite whose every test %s on both sides verifies nothing", async (_, only) => {
  const files = project({ "test/zero.test.js": file(only) }, ["true", SUITE]);

  expect(await judge(files, BROKEN)).toMatchObject({
    verdict: "not_verified",
    reasons: [expect.stringContaining("No test passes")],
  });
});

test("a failing test that product code turns off is not mended", async () => {
  const optional = 'test("adds", { skip: !!add.later }, () => assert.equal(add(2, 2), 4));\n';
  const evidence = await judge(project({ "test/add.test.js": file(optional) }), {
    "src/add.js": `${BUGGY}exports.add.later = true;\n`,
  });

  expect(evidence).toMatchObject({ verdict: "not_verified", findings: [{ kind: "lost_test" }] });
});

test("a criterion is not taken out of the count by its check, or by another document", async () => {
  const claims = [
    { text: "Two numbers are added", check: "grep -q adds docs/sums.md" },
    { text: "The README mentions it", kind: "docs" },
    { text: "The usage is explained", check: "grep -q adds docs/sums.md" },
  ];
  const { verdicts } = await judge(project(), { "docs/sums.md": "It adds.\n" }, claims);

  expect(verdicts).toEqual(["passes_either_way", undefined, "nothing_to_test"]);
});

test("a changed test passes either way only if Forge saw it pass without the change", async () => {
  const bailing = `console.log("TAP version 13");
const works = require("../src/add.js").add(2, 2) === 4;
console.log(works ? "ok 1 - adds up\\nok 2 - comes later\\n1..2" : "not ok 1 - adds up\\n1..1");\n`;
  const change = { "src/add.js": FIXED, "test/tap.js": bailing };
  const files = project({ "test/tap.js": "" }, ["node test/tap.js"]);

  expect((await judge(files, change, [], { changedTests: true })).changedTests).toMatchObject([
    { name: "adds up", verdict: "proven" },
    { name: "comes later", reason: "it did not run without the change" },
  ]);
});

test("a new test that is skipped, or that no check runs, is named", async () => {
  const change = {
    "test/zero.test.js": file(ZERO, 'test.skip("is for later", () => {});\n'),
    "test/more/forgotten.test.js": file(ADDS),
  };

  expect((await judge(project(), change, [], { changedTests: true })).changedTests).toMatchObject([
    { name: "is for later", reason: "it is skipped" },
    { name: "adds two numbers", reason: "no check runs it" },
  ]);
});

test("an old failing test that the change mends is proven, and removed code is named", async () => {
  const files = project({
    "src/more.js": "exports.half = (n) => n / 2;\nexports.twice = (n) => 2 * n;\n",
    "src/old.js": "exports.legacy = () => 1;\n",
    "test/add.test.js": file(ADDS, it("is broken", "assert.fail()")),
  });
  const change = { "src/add.js": FIXED, "src/more.js": "// unchanged\n", "src/old.js": null };
  const { base, head, parts } = await twoCommits(files, change);

  expect(await verifyAnyonesChange({ base, head }, parts)).toMatchObject({
    changedTests: [{ name: "adds two numbers", verdict: "proven" }],
    findings: [
      { message: "src/more.js loses 2 exports: half, twice.", remark: true },
      { message: "src/old.js loses 1 export: legacy.", remark: true },
      { kind: "elided_code", path: "src/more.js", remark: false },
      { message: `"${SUITE}" fails without the change too: is broken.`, remark: true },
    ],
  });
});

test("a test that an earlier round took away is put right only once it is back", async () => {
  const { base, head, parts } = await twoCommits(project(), { ...FIX, "test/zero.test.js": null });
  const { history } = parts.workspace;
  const [lost] = (await verify({ base, head, claims: [{ id: "C1", check: NEW }] }, parts)).findings;

  async function isRightAfter(path) {
    const tree = await history.pick(head, base, [path]);
    const request = { base: head, head: await history.commit(tree, [head], "Revise"), claims: [] };
    return isPutRight(lost, await verify({ ...request, beforeEarlierRounds: base }, parts));
  }

  expect(await isRightAfter("test/add.test.js")).toBe(false);
  expect(await isRightAfter("test/zero.test.js")).toBe(true);
});

test("dependencies that Forge cannot install are no failure of the checks", async () => {
  const manifest = (dependencies) => ({ "package.json": JSON.stringify({ dependencies }) });
  const { base, head, parts } = await twoCommits(project(manifest({})), manifest({ a: "odd:1" }));

  expect(await verifyAnyonesChange({ base, head }, parts)).toMatchObject({
    verdict: "not_verified",
    reasons: [expect.stringContaining("dependencies could not be installed")],
  });
});
