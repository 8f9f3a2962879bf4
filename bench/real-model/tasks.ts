// Small bugs, each in a project of its own. The model never sees `hiddenTest`.
export interface Task {
  name: string;
  title: string;
  body: string;
  files: Record<string, string>;
  /** A script for the project's root that exits 0 only when the bug is gone. */
  hiddenTest: string;
}

export const CHECK = "node --test";

const ASSERT = 'const assert = require("node:assert/strict");\n';

function testOf(name: string, ...statements: string[]): string {
  return `${ASSERT}const { ${name} } = require("./${name}.js");\n\n${statements.join("\n")}\n`;
}

export const TASKS: Task[] = [
  {
    name: "add",
    title: "add() subtracts",
    body: "`add(2, 2)` in `add.js` returns 0. It should return 4.",
    files: {
      "add.js": "exports.add = (a, b) => a - b;\n",
      "add.test.js": testOf("add", "assert.equal(add(1, 0), 1);"),
    },
    hiddenTest: testOf("add", "assert.equal(add(2, 2), 4);", "assert.equal(add(-3, 10), 7);"),
  },
  {
    name: "last",
    title: "last() returns undefined",
    body: "`last([1, 2, 3])` returns `undefined`. It should return the last item, 3.",
    files: {
      "last.js": "exports.last = (items) => items[items.length];\n",
      "last.test.js": testOf("last", "assert.equal(last([]), undefined);"),
    },
    hiddenTest: testOf(
      "last",
      'const items = ["a", "b"];',
      'assert.equal(last(items), "b");',
      "assert.equal(items.length, 2);",
      "assert.equal(last([]), undefined);",
    ),
  },
  {
    name: "slug",
    title: "slug() replaces only the first space",
    body: '`slug("One Two Three")` returns `one-two three`. Every space should become a hyphen.',
    files: {
      "slug.js": 'exports.slug = (title) => title.toLowerCase().replace(" ", "-");\n',
      "slug.test.js": testOf("slug", 'assert.equal(slug("One Two"), "one-two");'),
    },
    hiddenTest: testOf(
      "slug",
      'assert.equal(slug("A b C d E"), "a-b-c-d-e");',
      'assert.equal(slug("Word"), "word");',
    ),
  },
];
