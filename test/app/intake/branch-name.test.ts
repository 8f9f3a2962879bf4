import { expect, test } from "vitest";
import { branchName } from "../../../src/app/intake/branch-name.js";

test.each([
  ["Café's `menu` ../breaks.lock", [], "forge/cafes-menu-breaks-lock"],
  ["驗收", [], "forge/change"],
  ["x".repeat(100), [], `forge/${"x".repeat(40)}`],
  ["Bug", ["forge", "forge-bug"], "forge-bug-2"],
  ["Bug", ["forge/bug", "forge/bug-2/old"], "forge/bug-3"],
])("the title %j gives a free name that git accepts", (title, taken, name) => {
  expect(branchName("forge/", title, taken)).toBe(name);
});
