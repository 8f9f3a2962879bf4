import { expect, test } from "vitest";
import { prepareMessage } from "../../../src/engine/policy/message.js";
import { readHouseRules } from "../../../src/project/house-rules/house-rules.js";

const rulesOf = (files, subjects = []) =>
  readHouseRules({ files: Object.keys(files), subjects, read: async (path) => files[path] });

test("a bare repository has no rules", async () => {
  expect(await rulesOf({ "README.md": "Hello" }, ["Start"])).toEqual({
    instructions: [],
    conventionalCommits: false,
    conventionRequired: false,
    exampleSubjects: ["Start"],
    signOff: false,
    changesets: false,
  });
});

test.each([
  [{ "CLAUDE.md": "Rules", "AGENTS.md": "Rules" }, "AGENTS.md"],
  [{ "CLAUDE.md": "Rules", "AGENTS.md": "\n" }, "CLAUDE.md"],
  [{ "CLAUDE.md": "@docs/AGENTS.md\n", "docs/AGENTS.md": "Rules" }, "docs/AGENTS.md"],
  [{ "AGENTS.md": "docs/linked.md", "docs/linked.md": "Rules" }, "docs/linked.md"],
  [{ ".github/copilot-instructions.md": "\uFEFFRules\r\n" }],
  [{ ".cursorrules": "Rules" }],
  [{ "GEMINI.md": "Rules" }],
  [{ ".clinerules/a.md": "Rules" }],
  [{ ".cursor/rules/a.mdc": "---\r\nglobs: *.ts\r\nalwaysApply: true\r\n---\r\nRules" }],
  [{ ".github/instructions/a.instructions.md": '---\napplyTo: "**"\n---\nRules' }],
  [{ "AGENTS.md": "Rules", ".cursor/rules/a.mdc": "---\nglobs:\nalwaysApply: false\n---\nx" }],
  [{ "AGENTS.md": "Rules", ".claude/rules/a.md": "---\npaths:\n  - src/**\n---\nx" }],
])("the instructions of %j are read", async (files, path = Object.keys(files)[0]) => {
  expect((await rulesOf(files)).instructions).toEqual([{ path, text: "Rules" }]);
});

test("every agent's file is read with its imports, and a long one crowds out none", async () => {
  const { instructions } = await rulesOf({
    "AGENTS.md": "word ".repeat(50_000),
    "CLAUDE.md": "See @AGENTS.md and @docs/a.md. Ask @alice, not `@no.md`, a@no.md or @../no.md",
    "docs/a.md": "Use tabs. @./b.md",
    "docs/b.md": "Be brief. @../CLAUDE.md @a.md",
    "no.md": "Not imported.",
    ".windsurfrules": "No globals.",
  });

  expect(instructions.map(({ path }) => path)).toEqual([
    "AGENTS.md",
    "CLAUDE.md",
    "docs/a.md",
    "docs/b.md",
    ".windsurfrules",
  ]);
  expect(instructions.at(-1).text).toBe("No globals.");
  expect(instructions.map(({ text }) => text).join("")).toHaveLength(16_000);
});

const PRESET = "@commitlint/config-conventional";
const guideOf = (text) => ({ "CONTRIBUTING.md": text });

test.each([
  [true, { "commitlint.config.js": `export default { extends: ['${PRESET}'] };` }],
  [true, { ".commitlintrc.yml": `extends:\n  - "${PRESET}"\nrules:\n  body-max-line-length: [0]` }],
  [true, { "package.json": JSON.stringify({ commitlint: { extends: PRESET, rules: {} } }) }],
  [true, { ".github/workflows/pr.yml": "uses: o/action-semantic-pull-request@v5" }],
  [true, guideOf("Commits must follow Conventional Commits.")],
  [
    false,
    {
      ".commitlintrc": '{ "extends": ["gitmoji"] }',
      ...guideOf("Conventional commits are required."),
    },
  ],
  [false, { ".commitlintrc": `{ "extends": ["${PRESET}", "gitmoji"] }` }],
  [false, { ".commitlintrc.yml": `extends:\n  - "${PRESET}"\n  - gitmoji` }],
  [false, { ".commitlintrc": `{ "extends": ["${PRESET}"], "rules": { "type-enum": [0] } }` }],
  [false, { "commitlint.config.js": `// extends: ["${PRESET}"]\nexport default {};` }],
  [false, guideOf("Tests must pass. We like Conventional Commits.")],
  [false, guideOf("Conventional commits are not required.")],
  [false, { ".github/workflows/pr.yml": "run: npx commitlint" }],
])("a commit subject's form is certain (%s) from %j", async (certain, files) => {
  const history = ["fix: a", "fix: b", "fix: c"];
  const rules = await rulesOf(files, history);

  expect(prepareMessage(":bug: fix: add", rules).ok).toBe(!certain);
});

test("documents are found in any case and folder that GitHub allows, and are bounded", async () => {
  const long = "word ".repeat(50_000);
  const paths = ["AGENTS.md", "docs/Contributing.md", ".github/PULL_REQUEST_TEMPLATE/fix.md"];
  const rules = await rulesOf(Object.fromEntries(paths.map((path) => [path, long])));
  const documents = [...rules.instructions, rules.contributing, rules.pullRequestTemplate];

  expect(documents.map(({ path }) => path)).toEqual(paths);
  expect(documents.map(({ text }) => text.length)).toEqual([16_000, 2000, 8000]);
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
  expect(contributing.text.length).toBeLessThanOrEqual(2000);
  expect(conventionalCommits).toBe(true);
});

test.each([
  ["conventionalCommits", { ".commitlintrc": `extends: ["${PRESET}"]\nrules: { type-enum: [0] }` }],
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

test("a history is a rule only without an exception, and where nothing says otherwise", async () => {
  const unbroken = [..."abcdef"].map((it) => `fix: ${it}`).concat("First commit");
  const required = async (...given) => (await rulesOf(...given)).conventionRequired;

  expect(await required({}, unbroken)).toBe(true);
  expect(await required({}, ["Mend it", ...unbroken])).toBe(false);
  expect(await required({ ".commitlintrc": "extends: gitmoji" }, unbroken)).toBe(false);
  expect(await required(guideOf("Conventional commits are optional."), unbroken)).toBe(false);
});
