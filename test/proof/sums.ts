// A small project that Node's own runner tests, and a way to judge changes to it.
import { proofOf, standingOf } from "../../src/domain/evidence.js";
import { verify } from "../../src/proof/verify.js";
import { twoCommits } from "../support/two-commits.js";

export const BUGGY = "exports.add = (a, b) => a - b;\n";
export const FIXED = "exports.add = (a, b) => a + b;\n";
export const NO_OP = "exports.add = (x, y) => x - y;\n";
export const SUITE = "node --test test/*.test.js";
export const NEW = "node --test test/add.test.js";

const HEAD = 'const test = require("node:test");\nconst assert = require("node:assert");\n';
export const it = (name, body) => `test("${name}", () => { ${body}; });\n`;
export const file = (...tests) =>
  `${HEAD}const { add } = require("../src/add.js");\n${tests.join("")}`;
export const ZERO = it("adds zero", "assert.equal(add(1, 0), 1)");
export const ADDS = it("adds two numbers", "assert.equal(add(2, 2), 4)");
export const FIX = { "src/add.js": FIXED, "test/add.test.js": file(ADDS) };

export function project(files = {}, checks = [SUITE]) {
  return {
    ".github/forge.yml": `setup: []\nchecks: ${JSON.stringify(checks)}\n`,
    "src/add.js": BUGGY,
    "test/zero.test.js": file(ZERO),
    ...files,
  };
}

export async function judge(files, change, claims = [], more = {}) {
  const { base, head, parts } = await twoCommits(files, change);
  const numbered = claims.map((claim, at) => ({ id: `C${at + 1}`, ...claim }));
  const evidence = await verify({ base, head, claims: numbered, ...more }, parts);

  return {
    ...evidence,
    standing: standingOf(evidence),
    verdicts: numbered.map(({ id }) => proofOf(evidence, id)?.verdict),
  };
}
