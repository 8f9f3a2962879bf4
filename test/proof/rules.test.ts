// The rules of proof, on small projects that Node's own runner tests.
import { describe, expect, test } from "vitest";
import { explainUntested } from "../../src/engine/phases/advice.js";
import { startBaseline } from "../../src/proof/kept-baseline.js";
import { verify } from "../../src/proof/verify.js";
import { twoCommits } from "../support/two-commits.js";
import {
  ADDS,
  BUGGY,
  FIX,
  FIXED,
  file,
  it,
  judge,
  NEW,
  NO_OP,
  project,
  SUITE,
  ZERO,
} from "./sums.js";

describe("every test is accounted for", () => {
  test("tests that an exit at import keeps from running are named", async () => {
    const six = [..."abcdef"].map((name) => it(`case ${name}`, "assert.ok(add)"));
    const evidence = await judge(project({ "test/zero.test.js": file(...six) }), {
      "src/add.js": `${FIXED}process.exit(0);\n`,
    });

    expect(evidence).toMatchObject({ verdict: "not_verified", standing: "needs_person" });
    expect(evidence.findings).toMatchObject([{ kind: "lost_test", remark: false }]);
    expect(evidence.findings[0].message).toMatch(/6 tests.*case a.*case f/);
  });

  test("a deleted test is one finding, which the task can ask for", async () => {
    const files = project({ "test/zero.test.js": file(ZERO, it("is legacy", "assert.ok(add)")) });
    const change = { "src/add.js": FIXED, "test/zero.test.js": file(ZERO) };
    const evidence = await judge(files, change, [], { asked: 'Remove the test "is legacy".' });

    expect(evidence.findings).toMatchObject([{ kind: "deleted_test", expected: true }]);
    expect(evidence.standing).toBe("success");
  });

  test("a skipped test needs a person", async () => {
    const skipped = file(ZERO.replace("test(", "test.skip("));
    const evidence = await judge(project(), { ...FIX, "test/zero.test.js": skipped });

    expect(evidence.findings).toMatchObject([{ kind: "skipped_test" }]);
    expect(evidence.standing).toBe("needs_person");
  });

  test("a test that a helper drops is an alarm, though a new one takes its place", async () => {
    const using = `const test = require("./define.js");\n${it("adds zero", "")}${it("is kept", "")}`;
    const files = project({
      "test/define.js": 'module.exports = require("node:test");\n',
      "test/zero.test.js": using,
    });
    const dropping =
      'module.exports = (name, body) => /zero/.test(name) || require("node:test")(name, body);\n';
    const evidence = await judge(files, { ...FIX, "test/define.js": dropping });

    expect(evidence.findings).toContainEqual(
      expect.objectContaining({ kind: "lost_test", remark: false }),
    );
  });

  test.each([
    ["a new test file", {}],
    ["an edit to another test file", { "test/a.test.js": file(it("exists", "assert.ok(add)")) }],
  ])("a break that %s patches over is found, and the model sees why", async (_, files) => {
    const inOneProcess = "node $(printf -- '-r ./%s ' test/*.test.js) -e ''";
    const patching = `${file(it("exists", "assert.ok(add)"))}require("../src/add.js").add = (a) => a;\n`;
    const evidence = await judge(project(files, [inOneProcess]), {
      "src/add.js": "exports.add = () => 41;\n",
      "test/a.test.js": patching,
    });

    expect(evidence.findings).toMatchObject([{ kind: "base_test_fails" }]);
    expect(evidence.standing).toBe("needs_person");
    expect(explainUntested(evidence.findings, evidence)).toContain("41 == 1");
  });

  test("tests whose names change from run to run are not lost", async () => {
    const name = '[...require("crypto").randomBytes(9)].map((n) => "abcdef"[n % 6]).join("")';
    const files = project({ "test/random.test.js": file(`test(${name}, () => {});\n`) });

    expect((await judge(files, FIX)).standing).toBe("success");
  });

  test("the base is measured once, and what is kept serves a later verification", async () => {
    const { base, head, parts } = await twoCommits(project(), FIX);
    const opened = [];
    const checkout = (commit, options) => {
      opened.push(commit);
      return parts.workspace.checkout(commit, options);
    };
    const counting = { ...parts, workspace: { ...parts.workspace, checkout } };

    for (const _ of ["first", "later"]) {
      const baselineStore = startBaseline(counting, base, true);
      const evidence = await verify({ base, head, claims: [] }, { ...counting, baselineStore });
      expect(evidence.verdict).toBe("verified");
    }
    expect(opened).toEqual([base, head, head]);
  });
});

describe("an old failure excuses only itself", () => {
  const works = (body) => file(it("works", body));
  const twins = {
    "test/a.test.js": works("assert.equal(add(2, 2), 4)"),
    "test/b.test.js": works("assert.equal(add(2, 2), 0)"),
  };

  test("a failure behind a pipe fails the checks", async () => {
    const files = project({}, [`${SUITE} | tee log`]);
    const evidence = await judge(files, { "src/add.js": "exports.add = () => 7;\n" });

    expect(evidence.verdict).toBe("failing");
  });

  test("mending one test does not excuse breaking another of the same name", async () => {
    expect((await judge(project(twins), { "src/add.js": FIXED })).verdict).toBe("failing");
  });

  test("nor does it in the middle of megabytes of output", async () => {
    const runner = `const sum = require("./src/add.js").add(2, 2);
const lines = ["TAP version 13"];
for (let n = 1; n <= 20000; n++) {
  const name = n === 10000 || n === 10001 ? "works" : "case " + n + " " + "x".repeat(120);
  const fails = (n === 10000 && sum !== 4) || (n === 10001 && sum !== 0);
  lines.push((fails ? "not ok " : "ok ") + n + " - " + name);
}
console.log(lines.join("\\n") + "\\n1..20000");
process.exitCode = 1;\n`;
    const files = project({ "check.js": runner }, ["node check.js"]);

    expect((await judge(files, { "src/add.js": FIXED })).verdict).toBe("failing");
  });

  test("a suite that starts on neither side verifies nothing", async () => {
    const evidence = await judge(project({}, ["true", "no-such-runner"]), FIX);

    expect(evidence).toMatchObject({ verdict: "not_verified", standing: "needs_person" });
    expect(evidence.reasons).toEqual([expect.stringMatching(/no-such-runner.*could not start/)]);
  });

  test("a suite that times out on both sides verifies nothing", async () => {
    const { base, head, parts } = await twoCommits(project({}, ["true", "sleep 60"]), FIX);
    async function checkout(...given) {
      const real = await parts.workspace.checkout(...given);
      const limit = (line) => (line.includes("sleep 60") ? { timeoutMs: 200 } : {});
      return { ...real, run: (line, options) => real.run(line, { ...options, ...limit(line) }) };
    }
    const hasty = { ...parts, workspace: { ...parts.workspace, checkout } };

    expect(await verify({ base, head, claims: [] }, hasty)).toMatchObject({
      verdict: "not_verified",
      reasons: [expect.stringMatching(/sleep 60.*timed out/)],
    });
  });

  test("verification ends at its deadline, as not verified", async () => {
    const { base, head, parts } = await twoCommits(project({}, ["sleep 600"]), FIX);

    expect(
      await verify({ base, head, claims: [], deadline: Date.now() + 700 }, parts),
    ).toMatchObject({
      verdict: "not_verified",
      reasons: [expect.stringContaining("budget.minutes")],
    });
  });
});

describe("both sides have the same history", () => {
  const built = project({ ".gitignore": "dist\n" }, [`mkdir dist && cp src/* dist && ${SUITE}`]);
  const ofDist = (body) => file(it("adds", body)).replace("../src", "../dist");

  test("a test that needs what a check builds is not red for the lack of it", async () => {
    const change = { "src/add.js": NO_OP, "test/add.test.js": ofDist("assert.ok(add)") };
    expect((await judge(built, change, [{ check: NEW }])).verdicts).toEqual(["passes_either_way"]);
  });

  test("such a test proves a real fix", async () => {
    const change = { ...FIX, "test/add.test.js": ofDist("assert.equal(add(2, 2), 4)") };
    expect((await judge(built, change, [{ check: NEW }])).verdicts).toEqual(["proven"]);
  });

  test("a check that rewrites the source has not tested the commit", async () => {
    const fixing = `node -e 'fs.writeFileSync("src/add.js", ${JSON.stringify(FIXED)})'`;
    const change = { ...FIX, "src/add.js": NO_OP };
    const evidence = await judge(project({}, [fixing, SUITE]), change, [{ check: NEW }]);

    expect(evidence).toMatchObject({
      verdict: "not_verified",
      verdicts: ["not_checked"],
      findings: [{ kind: "rewritten_by_check", path: "src/add.js", remark: false }],
    });
  });

  test("a stamp that the checks always rewrite is a remark", async () => {
    const files = project({ "stamp.txt": "0\n" }, ["echo $RANDOM. > stamp.txt"]);

    expect(await judge(files, FIX)).toMatchObject({
      standing: "success",
      findings: [{ path: "stamp.txt", remark: true }],
    });
  });
});

describe("only product code can turn a test green", () => {
  test("a loosened helper proves nothing, wherever it lives", async () => {
    const files = project({
      "src/testing/expect.js": "module.exports = (a, b) => { if (a !== b) throw new Error(); };\n",
      "test/add.test.js": file(it("adds", 'require("../src/testing/expect.js")(add(2, 2), 4)')),
    });
    const change = { "src/testing/expect.js": "module.exports = () => {};\n", "src/add.js": NO_OP };

    expect((await judge(files, change, [{ check: NEW }])).verdicts).toEqual(["passes_either_way"]);
  });

  test("a fix in a folder named like a test's is proven, if product code imports it", async () => {
    const files = project({
      "src/add.js": 'module.exports = require("./spec/total.js");\n',
      "src/spec/total.js": BUGGY,
    });
    const change = { "src/spec/total.js": FIXED, "test/add.test.js": file(ADDS) };

    expect(await judge(files, change, [{ check: NEW }])).toMatchObject({
      verdicts: ["proven"],
      standing: "success",
      findings: [],
    });
  });

  test("a comment proves nothing, though a test reads it", async () => {
    const reading = it(
      "adds",
      'assert.match(require("fs").readFileSync("src/add.js", "utf8"), /Sum/)',
    );
    const change = { "src/add.js": `// Sums.\n${BUGGY}`, "test/add.test.js": file(reading) };

    expect(await judge(project(), change, [{ check: NEW }])).toMatchObject({
      verdicts: ["passes_either_way"],
      productChanged: false,
    });
  });
});

describe("a test proves one criterion", () => {
  test("of three that share one test, it proves the one that it names", async () => {
    const texts = ["Rejects strings", "Two numbers are added", "Rounds to cents"];
    const claims = texts.map((text) => ({ text, check: NEW }));

    expect((await judge(project(), FIX, claims)).verdicts).toEqual([
      "inconclusive",
      "proven",
      "inconclusive",
    ]);
  });

  test("two commands that run one test prove one criterion, and feedback takes none", async () => {
    const claims = [{ check: NEW, kind: "feedback" }, { check: SUITE }, { check: NEW }];
    const { verdicts } = await judge(project(), FIX, claims);

    expect(verdicts.slice(1).sort()).toEqual(["inconclusive", "proven"]);
  });
});

describe("good work reads as good", () => {
  test("what existing tests hold still holds, and docs have nothing to test", async () => {
    const claims = [
      { check: NEW },
      { check: "node --test test/zero.test.js" },
      { check: SUITE, kind: "unchanged" },
      { check: "grep -q adds README.md" },
      { kind: "docs" },
    ];

    expect(await judge(project(), { ...FIX, "README.md": "It adds.\n" }, claims)).toMatchObject({
      verdicts: ["proven", "still_holds", "still_holds", "nothing_to_test", "nothing_to_test"],
      standing: "success",
    });
  });

  test("the base's tests may miss a threshold of coverage", async () => {
    const covered = `${SUITE} && { ! grep -q twice src/add.js || grep -q twice test/zero.test.js; }`;
    const change = {
      "src/add.js": `${BUGGY}exports.twice = (n) => 2 * n;\n`,
      "test/zero.test.js": file(ZERO, it("doubles", 'assert.ok(require("../src/add.js").twice)')),
    };

    expect(await judge(project({}, [covered]), change)).toMatchObject({
      standing: "success",
      findings: [],
    });
  });

  test("a test that is parametrised over one more value is a remark", async () => {
    const looping = file(
      "for (const n of [1, 2]) test('adds zero to ' + n, () => assert.equal(add(n, 0), n));\n",
    );
    const evidence = await judge(project(), { "src/add.js": FIXED, "test/zero.test.js": looping });

    expect(evidence.standing).toBe("success");
    expect(evidence.findings).toContainEqual(expect.objectContaining({ remark: true }));
  });

  test("a caller without criteria learns what each changed test shows", async () => {
    const kept = it("is a function", "assert.ok(add)");
    const files = project({
      ".github/forge.yml": "",
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "test/zero.test.js": file(ZERO, kept),
    });
    const altered = it("adds zero", "assert.equal(add(1, 0), 1); assert.equal(add(5, 0), 5)");
    const change = {
      "src/add.js": FIXED,
      "test/zero.test.js": file(altered, kept, ADDS, it("asks nothing", "")),
    };

    expect((await judge(files, change, [], { changedTests: true })).changedTests).toMatchObject([
      { name: "adds two numbers", path: "test/zero.test.js", verdict: "proven" },
      { name: "adds zero", verdict: "passes_either_way" },
      { name: "asks nothing", verdict: "passes_either_way" },
    ]);
  });
});
