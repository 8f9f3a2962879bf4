import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ECOSYSTEMS } from "../../src/ecosystems/index.js";

const MOST_FILES = 6;

/** Package managers and test runners, as a word or as a word of an identifier. */
const TOOL =
  /(?<![a-z])(?:p?npm|npx|yarn|pip|poetry|uv|cargo|maven|mvnw?|gradle|bundler|cmake|ctest|bunx?|minitest|pytest|unittest|jest|vitest|mocha|rspec|junit|surefire|go (?:test|mod))(?![a-z])/i;

function namesATool(text: string): boolean {
  return TOOL.test(text.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
}

test.each([
  ["runs `npm ci`", true],
  ["const CARGO_HOME = home", true],
  ["readMavenSettings()", true],
  ["a pipe, and a majestic view", false],
])("%j names a tool: %s", (text, names) => {
  expect(namesATool(text)).toBe(names);
});

test("few files outside an ecosystem's folder name a package manager or a test runner", () => {
  const isInside = (path: string): boolean =>
    path === "ecosystems/index.ts" ||
    ECOSYSTEMS.some(({ name }) => path.startsWith(`ecosystems/${name}/`));

  const naming = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !isInside(path))
    .filter((path) => namesATool(readFileSync(join("src", path), "utf8")));

  expect(naming.length, naming.join(", ")).toBeLessThanOrEqual(MOST_FILES);
});
