import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseRepositoryConfig, repositoryConfigSchema } from "../../src/project/config.js";
import { decodeText } from "../../src/text/decode.js";

const defaults = {
  label: "forge",
  runtime: {},
  proof: { minutes: 10, hunks: false, independent: false },
  approval: "none",
  protected_paths: [],
  budget: { usd: 5, tokens: 4_000_000, steps: 120, minutes: 45 },
  ci: { repair: "labelled", max_attempts: 3 },
  commits: { signed: false },
  mcp: [],
  branch_prefix: "forge/",
  allowed_bots: [],
  resolve_threads: true,
  show_cost: true,
  verify: "off",
  enabled: true,
};

const everyKey = `label: bot
base: develop
setup: [npm ci]
build: []
checks:
  - npm test
runtime: { node: "22" }
proof: { minutes: 3, hunks: true }
approval: plan
protected_paths: ["infra/**"]
budget: { usd: 2.5, tokens: 1000, steps: 10, minutes: 5 }
ci: { repair: off, max_attempts: 1 }
commits: { signed: true }
mcp: [docs]
allowed_bots: ["renovate[bot]"]
resolve_threads: false
show_cost: false
verify: all
branch_prefix: bots/forge-
enabled: false
`;

test.each([
  undefined,
  "",
  "\uFEFF\r\n",
  "# nothing\n",
  "---\n",
  "label:\nchecks: ''\nbudget:\nci:\n  repair: ~\nruntime: {node: }",
])("%j gives the defaults", (text) => {
  expect(parseRepositoryConfig(text)).toEqual({ ok: true, config: defaults });
});

test.each([everyKey, `\uFEFF${everyKey.replaceAll("\n", "\r\n")}`, `---\n${everyKey}---\n`])(
  "every key is read (%#)",
  (text) => {
    expect(parseRepositoryConfig(text).config).toEqual({
      label: "bot",
      base: "develop",
      setup: ["npm ci"],
      build: [],
      checks: ["npm test"],
      runtime: { node: "22" },
      proof: { minutes: 3, hunks: true, independent: false },
      approval: "plan",
      protected_paths: ["infra/**"],
      budget: { usd: 2.5, tokens: 1000, steps: 10, minutes: 5 },
      ci: { repair: "off", max_attempts: 1 },
      commits: { signed: true },
      mcp: ["docs"],
      allowed_bots: ["renovate[bot]"],
      resolve_threads: false,
      show_cost: false,
      verify: "all",
      branch_prefix: "bots/forge-",
      enabled: false,
    });
  },
);

test.each(["", everyKey])("a stored configuration reads back the same (%#)", (text) => {
  const { config } = parseRepositoryConfig(text);

  expect(repositoryConfigSchema.parse(config)).toEqual(config);
  expect(repositoryConfigSchema.parse(JSON.parse(JSON.stringify(config)))).toEqual(config);
});

test.each([
  [
    "enabled: No\nresolve_threads: off\ncommits: {signed: yes}",
    { enabled: false, resolve_threads: false, commits: { signed: true } },
  ],
  [
    "checks: npm test\nprotected_paths: infra/**",
    { checks: ["npm test"], protected_paths: ["infra/**"] },
  ],
  ["reports: out/*.xml", { reports: ["out/*.xml"] }],
  ["checks:\n  - true\n  -\n", { checks: ["true"] }],
  ["runtime: {node: 22}", { runtime: { node: "22" } }],
  ["runtime: {node: 20.10}\nbase: 1.10", { runtime: { node: "20.10" }, base: "1.10" }],
  [
    "budget:\n  usd: '2.50'\n  tokens: 1_000_000",
    { budget: { usd: 2.5, tokens: 1e6, steps: 120 } },
  ],
  ["ci: {repair: Labeled}", { ci: { repair: "labelled" } }],
  ["build: &b [make]\nchecks: *b", { checks: ["make"] }],
  [
    "protected_paths: ['*.{pem,key}', My Docs/a, 'app/\\[id\\]']",
    { protected_paths: ["*.{pem,key}", "My Docs/a", "app/\\[id\\]"] },
  ],
  ["checks: |\n  npm test \\\n    --silent\n", { checks: ["npm test \\\n  --silent"] }],
])("%j is understood", (text, config) => {
  expect(parseRepositoryConfig(text)).toMatchObject({ ok: true, config });
});

test.each([
  ["\ncheks: [a]", "cheks", 2, 'Did you mean "checks"?'],
  ["ci:\n  repair: own\n  maxAttempts: 2", "ci.maxAttempts", 3, 'Did you mean "max_attempts"?'],
  ["budget:\nusd: 2", "usd", 2, 'under "budget"'],
  ["colour: red", "colour", 1, "The keys here are: label, base"],
  ["budget:\n\tusd: 2", expect.any(String), 2, "tabs"],
  ["base: a\nenabled: true\nbase: b", "base", 3, "twice"],
  ["enabled: true\nchecks: [a", "checks", 2, "not valid YAML"],
  ["protected_paths:\n  - *.lock", "protected_paths", 2, "quotes"],
  ["checks:\n  - ! grep -r x .", "checks", 2, "quotes"],
  ["checks:\n  - a\n  - echo done: yes", "checks", 3, "quotes"],
  ["reports: /tmp/junit.xml", "reports", 1, "inside the repository"],
  ["checks: none", "checks", 1, "write []"],
  ["approval: plna", "approval", 1, 'Did you mean "plan"?'],
  ["budget:\n  usd: 1,5", "budget.usd", 2, "2.50"],
  ["budget:\n  tokens: 4.000", "budget.tokens", 2, "whole number"],
  ["enabled: maybe", "enabled", 1, "true or false"],
  ["base: --force", "base", 1, "branch"],
  ["```yaml\nbase: a\n```", "", 1, "backticks"],
  ["- a", "", 1, "key: value"],
  ["base: a\n---\nbase: b", "base", 2, "one document"],
  ["budget.usd: 2", "budget.usd", 1, '"budget: { usd: … }"'],
  ["\nprotected_paths: infra/**, *.pem", "protected_paths", 2, "Write a list"],
  ["protected_paths: infra/ docs/", "protected_paths", 1, "Write a list"],
  ["protected_paths: |\n  infra\n  docs\n", "protected_paths", 1, "Write a list"],
  ["protected_paths:\n  -infra\n  -docs", "protected_paths", 1, "space after"],
  ["protected_paths:\n  - a\n  - “infra”", "protected_paths", 3, "curly quotes"],
  ["protected_paths: [infra\\prod]", "protected_paths", 1, "backslash"],
  ["protected_paths: ['!infra/a']", "protected_paths", 1, "negated"],
  ["checks:\n  -npm test", "checks", 1, "space after"],
  ["mcp: docs, tracker", "mcp", 1, "Write a list"],
])("%j is explained, with its key and line", (text, key, line, advice) => {
  expect(parseRepositoryConfig(text).problems).toEqual([
    { key, line, message: expect.stringContaining(advice) },
  ]);
});

test("a check of several lines fails when any line does, also once it was stored", () => {
  const { config } = parseRepositoryConfig("checks: |\n  false\n  true\n");

  expect(spawnSync("bash", ["-c", config.checks[0]]).status).toBe(1);
  expect(repositoryConfigSchema.parse(config)).toEqual(config);
});

test("settings that were stored with a slip in them are still read", () => {
  expect(repositoryConfigSchema.safeParse({ protected_paths: ["a, b"] }).success).toBe(true);
});

test("all problems are listed, in the order of the file", () => {
  const { problems } = parseRepositoryConfig("nope: 1\nenabled: 2\napproval: 3");

  expect(problems.map(({ key }) => key)).toEqual(["nope", "enabled", "approval"]);
});

test("a broken file still yields its label", () => {
  expect(parseRepositoryConfig('checks: ["a\nlabel: bot # ours\n')).toMatchObject({
    ok: false,
    label: "bot",
  });
  expect(parseRepositoryConfig("{label: bot, x: 1}")).toMatchObject({ ok: false, label: "bot" });
  expect(parseRepositoryConfig("label: “bot”")).toMatchObject({ ok: false, label: "bot" });
  expect(parseRepositoryConfig("label: [")).toMatchObject({ ok: false, label: "forge" });
});

test("an alias bomb is refused", () => {
  const levels = Array.from(
    { length: 12 },
    (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  const { problems } = parseRepositoryConfig(["k0: &a0 [x]", ...levels].join("\n"));

  expect(problems).toMatchObject([{ message: expect.stringContaining("aliases") }]);
});

test("endless nesting is a problem and no crash", () => {
  expect(parseRepositoryConfig(`checks: ${"[".repeat(20_000)}`).ok).toBe(false);
});

test("a byte that is not UTF-8 is refused in a value, and does no harm in a comment", () => {
  const read = (text) => parseRepositoryConfig(decodeText(Buffer.from(text, "latin1")));

  expect(read("# caf\xe9\nlabel: bot").config.label).toBe("bot");
  expect(read("label: bot\nprotected_paths: [caf\xe9/**]").problems).toMatchObject([
    { line: 2, message: expect.stringContaining("not saved as UTF-8") },
  ]);
});
