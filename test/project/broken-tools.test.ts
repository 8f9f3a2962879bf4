import { expect } from "vitest";
import { verify } from "../../src/proof/verify.js";
import { testNeeding } from "../support/machine.js";
import { twoCommits } from "../support/two-commits.js";
import { sandboxes } from "./ledger/fixture.js";

const test = testNeeding("python", (await sandboxes.none.toolchains("python")).length > 0);

const FILES = {
  ".github/forge.yml": "setup: []",
  ".gitignore": "__pycache__",
  ".pre-commit-config.yaml": "repos: [{ repo: r, rev: 18.9b0, hooks: [id: black] }]",
  "plugin.py": "raise ValueError('a bug')",
  "test_a.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n",
};

/** Judges a harmless change, where `black` is this Python program. */
async function judge(program, files = {}) {
  const { base, head, parts } = await twoCommits({ ...FILES, ...files }, { "README.md": "Hi" });
  const script = `#!/usr/bin/env python3\nimport os, sys\n${program}`;
  const install = 'mkdir -p ~/.local/bin; cd ~/.local/bin; echo "$1" > black; chmod +x black';
  await parts.pristine.run(install, { args: [script], timeoutMs: 60_000 });

  return verify({ base, head, claims: [] }, parts);
}

const ALWAYS = "import asyncio; asyncio.Task.all_tasks()";

test("a linter that crashes even on empty files is listed as not run", async () => {
  const { verdict, results, stepsNotRun } = await judge(ALWAYS);

  expect(verdict).toBe("verified");
  expect(results.map(({ after }) => after.command)).toEqual([expect.stringMatching(/unittest/)]);
  expect(stepsNotRun).toEqual([
    { source: ".pre-commit-config.yaml", step: "black . --check", reason: "crashes" },
  ]);
});

for (const [which, program, files] of [
  ["finds fault with everything", "sys.exit('would reformat a.py')", {}],
  ["crashes only on the repository's files", "assert not os.path.exists('plugin.py')", {}],
  ["forge.yml names", ALWAYS, { ".github/forge.yml": "setup: []\nchecks: [black . --check]" }],
  [
    "crashes in the repository's own code",
    "root = os.environ['OLDPWD'] if 'a.py' in sys.argv else os.getcwd()\n" +
      "sys.path.append(root); import plugin",
    {},
  ],
]) {
  test(`a linter that ${which} stays a check`, async () => {
    const { verdict, results, stepsNotRun } = await judge(program, files);

    expect(verdict).not.toBe("verified");
    expect(results.at(-1)).toMatchObject({
      after: { command: "black . --check" },
      verdict: "already_failing",
    });
    expect(stepsNotRun).toEqual([]);
  });
}
