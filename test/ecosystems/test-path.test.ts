import { expect, test } from "vitest";
import { isTestPath } from "../../src/ecosystems/test-path.js";

test.each([
  "test.js",
  "src/a.test.ts",
  "src/a.spec.jsx",
  "src/__tests__/a.js",
  "pkg/test_a.py",
  "conftest.py",
  "pkg/a_test.go",
  "tests/a.rs",
  "src/a/tests.rs",
  "src/test/java/A.java",
  "lib/ParserTest.java",
  "src/test_parse.c",
])("%s is a test", (path) => {
  expect(isTestPath(path)).toBe(true);
});

test.each([
  "src/latest.js",
  "contest/a.py",
  "src/test-path.ts",
  "src/Contest.java",
  "AUDIT.java",
  "latest.c",
])("%s is not a test", (path) => {
  expect(isTestPath(path)).toBe(false);
});
