import { join } from "node:path";
import { expect, test } from "vitest";
import { runForge } from "../support/forge-process.js";
import { commitFiles, createRepository, git, writeFiles } from "../support/git.js";
import { sandboxKind } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

const tests = (...bodies) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport { add } from "../add.js";\n\n${bodies.join("\n")}\n`;

const ZERO = 'test("adds zero", () => assert.equal(add(1, 0), 1));';
const TWO = 'test("adds two numbers", () => assert.equal(add(2, 2), 4));';
const IDLE = 'test("is a function", () => assert.equal(typeof add, "function"));';
const MENDED = "export const add = (a, b) => a + b;\n";

const PROJECT = {
  "package.json": '{ "type": "module" }\n',
  ".github/forge.yml": "setup: []\nchecks: [node --test]\n",
  "add.js": "export const add = (a, b) => a - b;\n",
  "test/add.test.js": tests(ZERO),
};

function change(files, base = {}) {
  const dir = tempDir();
  const repo = join(dir, "project");
  createRepository(repo, { ...PROJECT, ...base });
  git(repo, "checkout", "-qb", "work");
  commitFiles(repo, files);

  const env = { HOME: dir, FORGE_DATA_DIR: join(dir, "data"), FORGE_SANDBOX: sandboxKind };
  const verify = (...args) => runForge(["verify", "--base", "main", ...args], { cwd: repo, env });
  return { repo, verify };
}

test("a right fix is verified test by test, and the working tree is left alone", async () => {
  const { repo, verify } = change({
    "add.js": MENDED,
    "unused.js": "export const unused = 1;\n",
    "test/add.test.js": tests(ZERO, TWO, IDLE),
  });
  writeFiles(repo, { "add.js": "broken(" });

  const { code, stdout, stderr } = await verify("--hunks");

  expect(stdout).toContain("adds two numbers: proven");
  expect(stdout).toContain("is a function: passes either way");
  expect(stdout).not.toContain("adds zero");
  expect(stdout).toContain("No test notices when this is undone: unused.js:1");
  expect(stdout).toContain("uncommitted changes");
  expect(stderr).toContain("node --test: passed");
  expect(code).toBe(0);
  expect(git(repo, "status", "--porcelain")).toBe(" M add.js");
});

test("a change without a test is verified, and proves nothing", async () => {
  const { code, stdout } = await change({ "README.md": "Adds.\n" }).verify("--markdown");

  expect(stdout).toMatch(/^\*\*Verified\.\*\* .*nothing is proven/);
  expect(code).toBe(0);
});

test("a change cannot choose its own checks", async () => {
  const { code, stdout } = await change({
    ".github/forge.yml": 'checks: ["true"]\nsetup: []\n',
    "add.js": "export const add = () => 7;\n",
  }).verify("--json");

  expect(JSON.parse(stdout)).toMatchObject({
    verified: false,
    conclusion: "failure",
    evidence: {
      results: [{ after: { command: "node --test", failingTests: ["adds zero"] } }],
      findings: [{ message: expect.stringContaining(".github/forge.yml changes checks.") }],
    },
  });
  expect(code).toBe(1);
});

test("a set-up that fails is reported with its log", async () => {
  const base = {
    ".github/forge.yml": "setup: [echo no compiler; exit 3]\nchecks: [node --test]\n",
  };
  const { code, stdout } = await change({ "add.js": MENDED }, base).verify();

  expect(stdout).toMatch(/Not verified\. Set-up failed.*no compiler/s);
  expect(code).toBe(1);
});

test("two forms of report at once are wrong use", async () => {
  const { code } = await change({ "add.js": MENDED }).verify("--json", "--markdown");
  expect(code).toBe(2);
});

test("a large file, which a thread parses, is read like any other", async () => {
  const padding = `/* ${"x".repeat(150_000)} */`;
  const { code, stdout } = await change({
    "add.js": `${MENDED}${padding}\n`,
    "test/add.test.js": tests(ZERO.replace("test(", "test.skip("), TWO, padding),
  }).verify();

  expect(stdout).toMatch(/adds zero.*skip.*adds two numbers: proven/s);
  expect(code).toBe(1);
});
