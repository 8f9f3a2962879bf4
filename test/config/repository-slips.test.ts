import { expect, test } from "vitest";
import { parseRepositoryConfig } from "../../src/project/config.js";

test.each([
  ["checks:\n  npm test\n  npm run lint\n", "checks", 'Begin each item with "- "'],
  ["setup:\n  - npm ci\n    npm run build\n", "setup", 'Begin each item with "- "'],
  ["checks: [\n  npm test\n  npm run lint\n  ]\n", "checks", "joins this line"],
  ["protected_paths:\n  - infra\n    - keys\n", "protected_paths", "Indent every item"],
  ["checks:\n  - npm test\n   - npm run lint\n", "checks", "Indent every item"],
])("items that YAML would join are refused with their line: %j", (text, key, advice) => {
  expect(parseRepositoryConfig(text).problems).toEqual([
    { key, line: 3, message: expect.stringContaining(advice) },
  ]);
});

test.each([
  ["- npm test\n    --coverage", "npm test --coverage"],
  ["- npm test &&\n    npm run lint", "npm test && npm run lint"],
  ['- "npm test\n    src"', "npm test src"],
  ["- >\n    npm test\n    src", "npm test src"],
])("a command may be wrapped as %j", (item, command) => {
  expect(parseRepositoryConfig(`checks:\n  ${item}\n`).config.checks).toEqual([command]);
});
