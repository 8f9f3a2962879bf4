import { z } from "zod";
import { slipsIn } from "./repository-slips.js";
import { amount, choice, count, flag, list, section, setting, text } from "./repository-values.js";
import { closestWord } from "./spelling.js";
import { type Problem, readYaml, type YamlFile } from "./yaml-file.js";

/** Where a repository keeps its settings. The first that exists is used. */
export const CONFIG_PATHS = [".github/forge.yml", ".github/forge.yaml"] as const;

const DEFAULT_LABEL = "forge";
const MAX_PROBLEMS = 20;

const label = text("the name of a label");
const branch = text("the name of a branch").regex(/^(?!-)(?!.*\.\.)[^\s~^:?*[\\]+$/, {
  error: "Expected the name of a branch.",
});

/** Undefined means "detect them"; an empty list means "there are none". */
const commands = setting(list("a command", stoppingAtFailure).optional());

/** As in a workflow's step. Otherwise only a script's last line could make a check fail. */
function stoppingAtFailure(command: string): string {
  const isScript = /(?<!\\)\n/.test(command);
  return isScript && !/^set -\w*e/.test(command) ? `set -e\n${command}` : command;
}

function version(example: string): z.ZodType<string | undefined> {
  const error = `Expected a version, such as ${example}.`;
  return setting(z.union([text("a version"), z.int().transform(String)], error).optional());
}

const sections = {
  runtime: {
    node: version("22"),
    python: version("3.12"),
    go: version("1.24"),
    rust: version("1.85"),
    java: version("21"),
  },
  proof: {
    minutes: setting(amount().default(10)),
    hunks: setting(flag().default(false)),
  },
  budget: {
    usd: setting(amount().default(5)),
    tokens: setting(count(1).default(4_000_000)),
    steps: setting(count(1).default(120)),
    minutes: setting(amount().default(45)),
  },
  ci: {
    repair: setting(
      choice(["own", "labelled", "off"], { labeled: "labelled", false: "off", no: "off" }).default(
        "labelled",
      ),
    ),
    max_attempts: setting(count(0).default(3)),
  },
  commits: {
    signed: setting(flag().default(false)),
  },
};

const keys = {
  label: setting(label.default(DEFAULT_LABEL)),
  base: setting(branch.optional()),
  setup: commands,
  build: commands,
  checks: commands,
  runtime: section(sections.runtime),
  proof: section(sections.proof),
  approval: setting(choice(["none", "plan", "diff"]).default("none")),
  /** The repository's own. The paths that are always protected are not listed here. */
  protected_paths: setting(list("a path pattern").default(() => [])),
  budget: section(sections.budget),
  ci: section(sections.ci),
  commits: section(sections.commits),
  /** Names of servers that the operator has declared. */
  mcp: setting(list("the name of an MCP server").default(() => [])),
  resolve_threads: setting(flag().default(true)),
  enabled: setting(flag().default(true)),
};

/** Parsing its own output, also after a trip through JSON, gives the same value. */
export const repositoryConfigSchema = section(keys);
export type RepositoryConfig = z.output<typeof repositoryConfigSchema>;

export type ParsedRepositoryConfig =
  | { ok: true; config: RepositoryConfig }
  /** `label` is a best guess, so that the problems can be told to whoever applied it. */
  | { ok: false; problems: Problem[]; label: string };

/** Reads `.github/forge.yml`. A missing or empty file gives the defaults. */
export function parseRepositoryConfig(source: string | undefined): ParsedRepositoryConfig {
  const file = readYaml(source ?? "");
  if (file.problems.length > 0) return refusal(file.problems, source ?? "");

  const parsed = repositoryConfigSchema.safeParse(file.value);
  const problems = parsed.success
    ? slipsIn(parsed.data).map(({ path, message }) => problemAt(file, path, message))
    : parsed.error.issues.flatMap((issue) => problemsOf(issue, file));

  if (parsed.success && problems.length === 0) return { ok: true, config: parsed.data };
  return refusal(problems, source ?? "");
}

function refusal(problems: Problem[], source: string): ParsedRepositoryConfig {
  // One slip often upsets the parser several times on its line.
  const distinct = new Map(problems.toReversed().map((p) => [`${p.line} ${p.key}`, p]));
  const ordered = [...distinct.values()].reverse().sort((a, b) => a.line - b.line);

  return { ok: false, problems: ordered.slice(0, MAX_PROBLEMS), label: guessLabel(source) };
}

/** When the whole file does not yield a label, its `label:` line alone may. */
function guessLabel(source: string): string {
  const line = /^\uFEFF?label:.*/m.exec(source)?.[0].replace(/[“”„]/g, '"') ?? "";
  const labelled = z.object({ label });

  return (
    labelled.safeParse(readYaml(line).value).data?.label ??
    labelled.safeParse(readYaml(source).value).data?.label ??
    DEFAULT_LABEL
  );
}

function problemAt(file: YamlFile, path: PropertyKey[], message: string): Problem {
  const key = path.filter((step) => typeof step === "string").join(".");
  return { key, line: file.lineOf(path), message };
}

function problemsOf(issue: z.core.$ZodIssue, file: YamlFile): Problem[] {
  if (issue.code !== "unrecognized_keys") return [problemAt(file, issue.path, issue.message)];

  return issue.keys.map((key) => {
    const hint = hintFor(key, issue.path[0]) ?? issue.message;
    return problemAt(file, [...issue.path, key], `Unknown key. ${hint}`);
  });
}

/** A key may be misspelt, or spelt well and indented wrongly. */
function hintFor(key: string, parent: PropertyKey | undefined): string | undefined {
  const groups = Object.entries(sections);
  const siblings = groups.find(([name]) => name === parent)?.[1] ?? keys;

  const meant = closestWord(key, Object.keys(siblings));
  if (meant) return `Did you mean "${meant}"?`;

  const home = groups.find(([, shape]) => Object.hasOwn(shape, key))?.[0];
  if (home) return `Did you mean to indent it under "${home}"?`;

  const [group = "", ...rest] = key.split(".");
  if (rest.length > 0 && Object.hasOwn(sections, group)) {
    return `Did you mean "${group}: { ${rest.join(".")}: … }"?`;
  }

  return Object.hasOwn(keys, key) ? "Did you mean it without indentation?" : undefined;
}
