// The judge, through each ecosystem's real toolchain and with no forge.yml.
import { join } from "node:path";
import { expect, test } from "vitest";
import { testsOf } from "../../src/eval/commit-tests.js";
import { findCommit } from "../../src/eval/history.js";
import { validate } from "../../src/eval/judge.js";
import { openWorkspace } from "../../src/eval/solve.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { plainSandbox } from "../ecosystems/fixture.js";
import { commitFiles, createRepository, git } from "../support/git.js";
import { testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

const TIMEOUT_MS = 15 * 60_000;
const CRATE = { "Cargo.toml": '[package]\nname = "add"\nversion = "0.1.0"\nedition = "2021"\n' };

const goTest = (a, b, sum) =>
  `package add\nimport "testing"\nfunc Test_adds(t *testing.T) { if Add(${a}, ${b}) != ${sum} { t.Fail() } }\n`;
const rustTest = (a, b, sum) =>
  `#[cfg(test)]\nmod tests {\n#[test]\nfn adds() { assert_eq!(super::add(${a}, ${b}), ${sum}); }\n}\n`;

/** An attempt tests only 2 and 2, which both a sum and a product get right. */
const PROJECTS = [
  {
    tool: "node",
    files: { "package.json": '{ "scripts": { "test": "node --test" } }' },
    source: (sign) => ({ "add.js": `exports.add = (a, b) => a ${sign} b;\n` }),
    tests: (a, b, sum) => ({
      "test/add.test.js": `require("node:test")("adds", () =>
        require("node:assert").equal(require("../add.js").add(${a}, ${b}), ${sum}));`,
    }),
  },
  {
    tool: "python",
    files: { "tests/test_nothing.py": "import unittest\n" },
    source: (sign) => ({ "add.py": `def add(a, b):\n    return a ${sign} b\n` }),
    tests: (a, b, sum) => ({
      "tests/test_add.py": `import unittest\nfrom add import add\nclass Add(unittest.TestCase):
    def test_adds(self): self.assertEqual(add(${a}, ${b}), ${sum})\n`,
    }),
  },
  {
    tool: "go",
    files: { "go.mod": "module example.invalid/add\n\ngo 1.19\n" },
    source: (sign) => ({
      "add.go": `package add\nfunc Add(a, b int) int { return a ${sign} b }\n`,
    }),
    // Left in place, the attempt's file would declare the test a second time.
    tests: (a, b, sum) => ({ [`add${sum}_test.go`]: goTest(a, b, sum) }),
  },
  {
    tool: "rust",
    files: { ...CRATE, ".gitignore": "target\n" },
    source: (sign) => ({ "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a ${sign} b }\n` }),
    tests: (a, b, sum, source) => ({ "src/lib.rs": source["src/lib.rs"] + rustTest(a, b, sum) }),
  },
];

/** A repository in which each of `changes` is a commit on the first one. */
async function commitsOn(files, ...changes) {
  const dir = tempDir();
  const url = join(dir, "origin");
  const parent = createRepository(url, files);
  const workspace = await openWorkspace(plainSandbox, join(dir, "data"));
  const commits = [];

  for (const change of changes) {
    git(url, "checkout", "--quiet", "--detach", parent);
    commits.push(commitFiles(url, change));
    await workspace.ensureCommit({ url }, commits.at(-1));
  }
  return { workspace, commits, candidate: await findCommit(url, commits[0]) };
}

for (const { tool, files, source, tests } of PROJECTS) {
  const change = (sign, ...sum) => ({ ...source(sign), ...tests(...sum, source(sign)) });

  testNeeding(tool, (await plainSandbox.toolchains(tool)).length > 0)(
    `a ${tool} commit's tests take the place of an attempt's, and tell right from wrong`,
    async () => {
      const { workspace, commits, candidate } = await commitsOn(
        { ...files, ...source("-") },
        change("+", 2, 3, 5),
        change("+", 2, 2, 4),
        change("*", 2, 2, 4),
      );
      const { config } = parseRepositoryConfig(undefined);
      const { signal } = new AbortController();
      const context = { workspace, config, signal, redact: (text) => text };

      const { paths } = await testsOf(workspace.history, candidate);
      const { judge, reason, log } = await validate(context, candidate, paths);

      const adds = [expect.stringContaining("adds")];
      expect(judge?.failingBefore, `${reason}\n${log?.output}`).toEqual(adds);
      expect((await judge.judge(commits[1])).failing).toEqual([]);
      expect((await judge.judge(commits[2])).failing).toEqual(adds);
    },
    TIMEOUT_MS,
  );
}

test("a commit with tests inside a new source file is passed over, with the reason", async () => {
  const { workspace, candidate } = await commitsOn(
    { ...CRATE, "src/lib.rs": "" },
    { "src/lib.rs": "mod sum;\n", "src/sum.rs": `fn add() {}\n${rustTest(2, 2, 4)}` },
  );

  expect(await testsOf(workspace.history, candidate)).toEqual({
    ok: false,
    routine: false,
    reason: expect.stringContaining("inside a new source file"),
  });
});
