import { expect, test } from "vitest";
import { claimOf } from "../../../src/engine/policy/claims.js";

test.each([
  ["The docs mention it", "docs"],
  ["README explains the new option", "docs"],
  ["Update the changelog", "docs"],
  ["Mention the limit in the README", "docs"],
  ["The option is documented", "docs"],
  ["format() works as before", "unchanged"],
  ["Existing tests still pass", "unchanged"],
  ["An empty list should still give 0", "unchanged"],
  ["The public API is unchanged", "unchanged"],
  ["total() still skips the first price", undefined],
  ["The parser keeps crashing on tabs", undefined],
  ["parse() rounds as the docs say", undefined],
  ["slugify() does not behave as documented", undefined],
])("the criterion %j is of the kind %s", (text, kind) => {
  expect(claimOf({ id: "C1", text, origin: "person" }, "A title", ["src/a.js"]).kind).toBe(kind);
});

test.each([
  ["Cache is stale when mtime is unchanged", "src/cache.js", undefined],
  ["Changelog parser drops the last entry", "src/parse.js", undefined],
  ["Update the README", "README.md", "docs"],
])("the title %j, with a change to %s, is of the kind %s", (text, path, kind) => {
  expect(claimOf({ id: "C1", text, origin: "person" }, text, [path]).kind).toBe(kind);
});
