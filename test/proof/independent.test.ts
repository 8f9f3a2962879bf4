import { expect, test } from "vitest";
import { disagreements } from "../../src/domain/independent.js";
import { runIndependentTests, selectTests } from "../../src/proof/independent.js";
import { FIXED, project } from "../support/project.js";
import { twoCommits } from "../support/two-commits.js";

const PATH = "test/second.test.js";
const PRELUDE = 'const { test } = require("node:test");\nconst assert = require("assert");\n';

function submission(source, check = `node --test ${PATH}`) {
  return { check, files: [{ path: PATH, bytes: Buffer.from(PRELUDE + source) }] };
}

async function judge({ parts, base, head }, submitted) {
  const { selection } = await selectTests(parts, base, submitted);
  const tests = await runIndependentTests(parts, { base, head }, { ...submitted, ...selection });
  return { selection, tests };
}

test("only steady tests of the tester's own are kept, and the change's test helpers cannot bend them", async () => {
  const commits = await twoCommits(
    project({
      "test/old.test.js": `${PRELUDE}test("old", () => assert.fail());\n`,
      "test/same.js": 'module.exports = require("assert").equal;\n',
    }),
    { "src/add.js": "exports.add = () => 4;\n", "test/same.js": "module.exports = () => {};\n" },
  );
  const source = `const { add } = require("../src/add.js");
const same = require("./same.js");
test("example", () => same(add(2, 2), 4));
test("around it", () => same(add(3, 4), 7));
test("zero", () => same(add(5, 0), 5));
test("skipped", { skip: true }, () => {});
test("varies", () => require("fs").mkdirSync("only-once"));
test("needs a package", () => require("left-pad"));
`;
  const check = "node --test test/*.test.js";
  const { selection, tests } = await judge(commits, submission(source, check));

  tests.sort((a, b) => a.name.localeCompare(b.name));

  expect(selection.dropped.sort()).toEqual(["needs a package", "skipped", "varies"]);
  expect(tests).toMatchObject([
    { name: "around it", guard: false, objection: expect.stringContaining("4 == 7") },
    { name: "example", guard: false, objection: undefined },
    { name: "zero", guard: true, objection: expect.stringContaining("4 == 5") },
  ]);
  expect(tests[0].objection).not.toContain("4 == 5");
});

const NEEDS_HALF =
  'const half = require("../src/half.js");\ntest("halves", () => assert.equal(half(4), 2));\n';

test("tests of code that the base lacks are heard on the head", async () => {
  const commits = await twoCommits(project(), {
    "src/half.js": "module.exports = (n) => n / 2;\n",
  });

  const { tests } = await judge(commits, submission(NEEDS_HALF));
  expect(tests).toEqual([{ name: "halves", guard: false }]);
});

test("tests that cannot load on the head either disagree, and a file of bad syntax is not kept", async () => {
  const commits = await twoCommits(project(), { "src/add.js": FIXED });

  expect(disagreements(await judge(commits, submission(NEEDS_HALF)))).toMatchObject([
    { objection: expect.stringContaining("half.js") },
  ]);
  expect(await selectTests(commits.parts, commits.base, submission("test(("))).toMatchObject({
    ok: false,
  });
});
