import { describe, expect, test } from "vitest";
import { planCommit } from "../../../src/engine/policy/commit-plan.js";
import { createPolicy } from "../../../src/engine/policy/policy.js";

const RULES = {
  conventionalCommits: false,
  exampleSubjects: [],
  signOff: false,
  changesets: false,
};

function added(path, text = "content", rest = {}) {
  const lines = text.split("\n").map((line, index) => ({ line: index + 1, text: line }));
  const counts = { bytes: text.length, linesAdded: lines.length, linesRemoved: 0 };
  const flags = { status: "added", type: "file", binary: false, lfs: false };
  return { path, added: lines, ...counts, ...flags, ...rest };
}
const modified = (path, text) => added(path, text, { status: "modified", linesRemoved: 1 });
const deleted = (path, rest) => added(path, "", { status: "deleted", added: [], ...rest });
const link = (path, target) => added(path, target, { type: "symlink" });

function run(changes, { planned = ["."], ...rest } = {}) {
  const edits = planned.map((path) => ({ path, reason: "why" }));
  return planCommit({
    message: "Fix the sum",
    tree: "tree-id",
    changes,
    committedPaths: [],
    files: ["README.md", "src/sum.js"],
    plan: { summary: "Fix it", edits, criteria: [], risks: [] },
    policy: createPolicy([]),
    rules: RULES,
    ...rest,
  });
}
const kinds = (findings) => findings.map((finding) => finding.kind);
const FIX = [modified("src/sum.js"), added("test/sum.test.js")];

test("a planned change with a test is ready", () => {
  expect(run(FIX, { planned: ["src/*.js", "test"], message: "Fix it [skip ci]" }).plan).toEqual({
    verdict: "ready",
    message: "Fix it",
    tree: "tree-id",
    include: ["src/sum.js", "test/sum.test.js"],
    leaveOut: [],
    risks: [],
    blockers: [],
  });
});

test.each([
  [[], {}, "no uncommitted changes"],
  [FIX, { paths: ["src/other.js"] }, "no uncommitted change in src/other.js"],
  [FIX, { message: " [skip ci]\n" }, "message is empty"],
])("a request that makes no sense gets no plan (%#)", (changes, options, text) => {
  expect(run(changes, options)).toEqual({ ok: false, message: expect.stringContaining(text) });
});

describe("what is left out", () => {
  test.each([
    "dist/sum.js",
    "packages/a/build/a.js",
    "src/node_modules/a/index.js",
    "src/__pycache__/a.pyc",
    "npm-debug.log",
    "src/sum.js.orig",
    "src/.sum.js.swp",
    "fix.patch",
    "repro.js",
    "tmp/a.js",
    "package-lock.json",
  ])("a new %s", (path) => {
    const { plan } = run([...FIX, added(path)]);

    expect(plan.verdict).toBe("ready");
    expect(plan.leaveOut).toEqual([{ path, reason: expect.stringContaining("looks like") }]);
  });

  test.each([
    ["src/commands/build/index.js", []],
    ["src/debug.js", []],
    ["patches/a.patch", []],
    ["dist/new.js", ["dist/old.js"]],
    ["test/data/new.log", ["test/data/old.log"]],
    ["packages/b/yarn.lock", ["packages/a/yarn.lock"]],
  ])("not %s, where the repository has %j", (path, files) => {
    expect(run([...FIX, added(path)], { files }).plan).toMatchObject({
      verdict: "ready",
      leaveOut: [],
    });
  });

  test.each([{ planned: ["out.log"] }, { paths: ["./out.log"] }])(
    "not a file named by %j, which is a risk instead",
    (options) => {
      const { plan } = run([added("out.log")], options);
      expect([plan.include, kinds(plan.risks)]).toEqual([["out.log"], ["clutter"]]);
    },
  );

  test("changes outside paths, which then block nothing", () => {
    const changes = [...FIX, modified("README.md"), modified(".github/workflows/ci.yml")];
    const { plan } = run(changes, { paths: ["src", "test/"] });

    expect(plan.verdict).toBe("ready");
    expect(plan.leaveOut).toEqual([
      { path: "README.md", reason: "It is not in paths." },
      { path: ".github/workflows/ci.yml", reason: expect.stringContaining("protected") },
    ]);
  });
});

describe("risks", () => {
  const changesets = { rules: { ...RULES, changesets: true } };

  test.each([
    ["outside_plan", FIX, { planned: ["src"] }],
    ["no_tests", [modified("src/sum.js")], {}],
    ["no_tests", [modified("src/sum.js"), deleted("test/sum.test.js")], {}],
    ["large_change", [added("notes.md", "line\n".repeat(900))], {}],
    ["large_file", [added("data.json", "x", { bytes: 2_000_000 })], {}],
    ["binary_file", [added("random.bin", "x", { bytes: 2_000_000, binary: true })], {}],
    ["symlink", [link("docs/readme", "../README.md")], {}],
    ["missing_changeset", FIX, changesets],
  ])("%s asks for a review", (kind, changes, options) => {
    const { plan } = run(changes, options);
    expect([plan.verdict, kinds(plan.risks)]).toEqual(["review", [kind]]);
  });

  test.each([
    ["documentation alone", [modified("README.md")], changesets],
    ["a test committed earlier", [modified("src/sum.js")], { committedPaths: ["test/a.js"] }],
    ["a repair of CI", [modified("src/sum.js")], { repairsCi: true }],
    ["a Rust test beside its code", [modified("src/lib.rs", "#[test]")], {}],
    [
      "a changeset",
      [...FIX, added(".changeset/a.md")],
      { ...changesets, planned: ["src", "test"] },
    ],
    ["a Markdown underline", [added("a.md", "Heading\n=======")], {}],
    ["an environment template", [added(".env.example")], {}],
    ["a certificate", [added("ca.pem", "-----BEGIN CERTIFICATE-----")], {}],
    ["deleting an LFS file", [deleted("a.psd", { lfs: true, binary: true })], {}],
  ])("there is none in %s", (_, changes, options) => {
    expect(run(changes, options).plan.verdict).toBe("ready");
  });
});

describe("blockers", () => {
  const pem = ["-----BEGIN PRIVATE KEY-----", "a1B2".repeat(16), "-----END PRIVATE KEY-----"];

  test.each([
    ["secret", added("notes.txt", pem.join("\n"))],
    ["secret_file", added("api/.env.local")],
    ["secret_file", added("id_ed25519")],
    ["protected_path", modified(".github/workflows/ci.yml")],
    ["protected_path", deleted(".github/forge.yml")],
    ["protected_path", link(".github", "other")],
    ["conflict_marker", modified("a.md", "<<<<<<< HEAD\na")],
    ["conflict_marker", modified("src/sum.js", "a\n=======\nb")],
    ["lfs", added("a.psd", "x", { lfs: true })],
    ["submodule", added("other", "", { type: "submodule" })],
    ["symlink_outside", link("a", "/elsewhere")],
    ["symlink_outside", link("docs/a", "../../elsewhere")],
    ["symlink_outside", link("a", "docs/another-link/..")],
    ["symlink_outside", link("a", ".git/config")],
    ["file_too_large", added("a.csv", "x", { bytes: 200_000_000 })],
    ["nothing_to_commit", added("debug.log")],
  ])("%s blocks the commit (%#)", (kind, change) => {
    const { plan } = run([change]);
    expect([plan.verdict, kinds(plan.blockers)]).toEqual(["blocked", [kind]]);
  });

  test("a secret is located but never repeated", () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const lines = [
      { line: 3, text: "a" },
      { line: 40, text: `t = "${token}"` },
    ];
    const { plan } = run([added("a.yml", "", { added: lines })], { message: `Use ${token}` });

    expect(plan.blockers[0].message).toContain("Line 40 of a.yml holds a secret (GitHub token)");
    expect(JSON.stringify(plan)).not.toContain(token);
  });

  test("a subject against the repository's convention blocks the commit", () => {
    const { plan } = run(FIX, { rules: { ...RULES, conventionRequired: true } });
    expect([plan.verdict, kinds(plan.blockers)]).toEqual(["blocked", ["message"]]);
  });
});
