// The repository that Forge works on. split() has the bug.

const manifest = {
  name: "split-bill",
  version: "1.2.0",
  description: "Share a bill between people, in whole cents",
  type: "module",
  scripts: { test: "node --test" },
};

export const PROJECT = {
  "package.json": `${JSON.stringify(manifest, null, 2)}\n`,

  "README.md": `# split-bill

Share a bill between people. Every amount is a whole number of cents.

    split(withTip(4000, 10), 4); // [1100, 1100, 1100, 1100]
`,

  "src/errors.js": `/** The caller's input makes no sense. */
export class BillError extends Error {
  name = "BillError";
}
`,

  "src/split.js": `/** Each person's share of a total, in cents. */
export function split(total, people) {
  const share = Math.round(total / people);
  return Array.from({ length: people }, () => share);
}
`,

  "src/tip.js": `import { BillError } from "./errors.js";

/** A total with its tip, in cents. */
export function withTip(total, percent) {
  if (percent < 0) throw new BillError("A tip cannot be negative");

  return total + Math.round((total * percent) / 100);
}
`,

  "test/split.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "../src/split.js";

test("an even bill is split evenly", () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});
`,

  "test/tip.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { withTip } from "../src/tip.js";

test("a tip is rounded to a cent", () => {
  assert.equal(withTip(1999, 15), 2299);
});
`,
};
