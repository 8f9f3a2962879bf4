import { expect, test } from "vitest";
import { nestedInstructions } from "../../../src/engine/toolbox/nested-instructions.js";

const FILES = {
  "src/AGENTS.md": "Rule for sources.",
  "src/CLAUDE.md": "@AGENTS.md",
  "src/deep/GEMINI.md": "Rule for depths. See @../../AGENTS.md",
  "test/CLAUDE.md": "@../docs/tests.md",
  "docs/tests.md": "Rule for tests.",
  "AGENTS.md": "Rule for all.",
  ".cursor/rules/js.mdc": "---\nglobs: *.test.{js,ts},*.py\n---\nRule for globs.",
  ".claude/rules/go.md": '---\npaths:\n  - "cmd/**/*.go"\n---\nRule for Go.',
};

test.each([
  ["README.md", []],
  ["src/deep/a.js", ["sources", "depths"]],
  ["test/a.test.ts", ["globs", "tests"]],
  ["cmd/x/main.go", ["Go"]],
])("a plan for %s brings the rules for %j, each once", async (path, expected) => {
  const due = await nestedInstructions(
    { paths: Object.keys(FILES), read: async (name) => FILES[name] },
    {
      redact: (text) => text,
      model: { contextTokens: 100_000 },
      rules: { instructions: [{ path: "AGENTS.md" }] },
    },
  );
  const shown = await due({ plan: { edits: [{ path }] } });

  expect(shown.flatMap(({ text }) => text.match(/(?<=Rule for )\w+/g))).toEqual(expected);
});
