// A repository of several packages, with the checks that Forge detects.
import { expect, test } from "vitest";
import { file, it, judge } from "./sums.js";

const CHECK = "node --test";
const SUM = "exports.add = (a, b) => a + b;\n";
const ADDS = file(it("adds", "assert.equal(add(2, 2), 4)"));

const manifest = (more = {}) => JSON.stringify({ scripts: { test: CHECK }, ...more });
const packageIn = (dir, source = SUM, json = manifest()) => ({
  [`${dir}/package.json`]: json,
  [`${dir}/src/add.js`]: source,
  [`${dir}/test/add.test.js`]: ADDS,
});
const BROKEN = SUM.replace("+", "-");
const ran = ({ results }) => results.map((it) => [it.after.command, it.role, it.verdict]);

test("a break is found in a package that uses another without declaring it", async () => {
  const user = packageIn("b", 'exports.add = require("../../a/src/sum.js").add;\n');
  const files = { ...packageIn("a"), "a/src/sum.js": SUM, ...user };

  expect(ran(await judge(files, { "a/src/sum.js": BROKEN }))).toEqual([
    ["cd a && npm test", "check", "passed"],
    ["cd b && npm test", "check", "failed"],
  ]);
});

test.each([
  ["passed", SUM, "verified"],
  ["failed", BROKEN, "failing"],
])("a new package's check is run too, and has %s", async (result, source, verdict) => {
  const evidence = await judge(packageIn("a"), packageIn("b", source));

  expect(ran(evidence)).toContainEqual(["cd b && npm test", "added", result]);
  expect(evidence.verdict).toBe(verdict);
});

test("a new package that set-up has not installed leaves the change not verified", async () => {
  const change = packageIn("b", SUM, manifest({ dependencies: { pad: "1" } }));

  expect(await judge(packageIn("a"), change)).toMatchObject({
    verdict: "not_verified",
    reasons: [expect.stringContaining("the package in b did not run")],
  });
});

test("a change cannot verify itself by giving the project its only check", async () => {
  expect((await judge({ "README.md": "" }, packageIn("a"))).verdict).toBe("unchecked");
});

test("a package that moves is checked where it now is, and a person is asked to look", async () => {
  const removed = Object.fromEntries(Object.keys(packageIn("b")).map((path) => [path, null]));
  const change = { ...removed, ...packageIn("c") };
  const evidence = await judge({ ...packageIn("a"), ...packageIn("b") }, change);

  expect(ran(evidence)).toEqual([
    ["cd a && npm test", "check", "passed"],
    ["cd c && npm test", "added", "passed"],
  ]);
  expect(evidence).toMatchObject({
    standing: "needs_person",
    redefinitions: [expect.stringContaining("The package in b is removed or moved")],
  });
});
