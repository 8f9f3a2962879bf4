import { expect, test } from "vitest";
import { readHouseRules } from "../../src/changes/house-rules.js";

const rulesOf = (files, subjects = []) =>
  readHouseRules({ files: Object.keys(files), subjects, read: async (path) => files[path] });

test("a bare repository has no rules", async () => {
  expect(await rulesOf({ "README.md": "Hello" }, ["Start"])).toEqual({
    conventionalCommits: false,
    exampleSubjects: ["Start"],
    signOff: false,
    changesets: false,
  });
});

test.each([
  [{ "CLAUDE.md": "Other", "AGENTS.md": "Rules" }, "AGENTS.md"],
  [{ "CLAUDE.md": "Rules", "AGENTS.md": "\n" }, "CLAUDE.md"],
  [{ "CLAUDE.md": "@docs/AGENTS.md\n", "docs/AGENTS.md": "Rules" }, "docs/AGENTS.md"],
])("the instructions of %j are in %s", async (files, path) => {
  expect((await rulesOf(files)).instructions).toEqual({ path, text: "Rules" });
});

test("documents are found in any case and folder that GitHub allows, and are bounded", async () => {
  const long = "word ".repeat(50_000);
  const paths = ["AGENTS.md", "docs/Contributing.md", ".github/PULL_REQUEST_TEMPLATE/fix.md"];
  const rules = await rulesOf(Object.fromEntries(paths.map((path) => [path, long])));
  const documents = [rules.instructions, rules.contributing, rules.pullRequestTemplate];

  expect(documents.map(({ path }) => path)).toEqual(paths);
  expect(documents.map(({ text }) => text.length)).toEqual([16_000, 4000, 8000]);
});

test("a short guide loses only its sections on conduct and on getting in touch", async () => {
  const kept = ["# Contributing", "## Layout\nOne class per file.", "## Reporting tests\nUse TAP."];
  const guide = [kept[0], "## Code of Conduct\nBe kind.", kept[1], "## Filing a bug\nDo.", kept[2]];
  const { contributing } = await rulesOf({ "CONTRIBUTING.md": guide.join("\n\n") });

  expect(contributing.text).toBe(kept.join("\n\n"));
});

test("a long guide is cut to the sections that bear on a change", async () => {
  const filler = "Words. ".repeat(1000);
  const guide = [
    `# Contributing\n## Conduct\n${filler}`,
    `## Tests\n\`\`\`sh\n# run them\nnpm test\n\`\`\`\n${filler}`,
    "## Commits\n### Subject\nBe brief.",
    `## Sponsors\n${filler} We follow Conventional Commits.`,
  ].join("\n");
  const { contributing, conventionalCommits } = await rulesOf({ "CONTRIBUTING.md": guide });

  expect(contributing.text).toMatch(/^## Tests.*npm test.*## Commits.*Be brief\.$/s);
  expect(contributing.text).not.toContain("Conduct");
  expect(contributing.text.length).toBeLessThanOrEqual(4000);
  expect(conventionalCommits).toBe(true);
});

test.each([
  ["conventionalCommits", { "commitlint.config.js": "" }],
  ["conventionalCommits", { "package.json": '{ "commitlint": {} }' }],
  [
    "conventionalCommits",
    { ".github/workflows/pr.yml": "uses: o/action-semantic-pull-request@v5" },
  ],
  ["signOff", { ".github/dco.yml": "" }],
  ["signOff", { "CONTRIBUTING.md": "Add a Signed-off-by line." }],
  ["changesets", { ".changeset/config.json": "{}" }],
])("%s follows from %j", async (rule, files) => {
  expect((await rulesOf(files))[rule]).toBe(true);
});

test("a mostly conventional history sets the convention and gives the examples", async () => {
  expect(await rulesOf({}, ["fix: a", "1.2.0", "feat(b): c"])).toMatchObject({
    conventionalCommits: true,
    exampleSubjects: ["fix: a", "feat(b): c"],
  });
});

test.each([
  [["fix: a"]],
  [["net: a", "http: b", "os: c"]],
  [["chore(deps): a", "chore(deps): b", "build(deps-dev): c", "Fix d"]],
])("the history %j sets no convention", async (subjects) => {
  expect((await rulesOf({}, subjects)).conventionalCommits).toBe(false);
});
